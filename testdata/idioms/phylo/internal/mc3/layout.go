package mc3

import "github.com/mpivet/mpivet/runtime/mpi"

// layout groups the ranks into teams. Chain k lives on team k mod teams.
type layout struct {
	world   *mpi.Comm
	team    *mpi.Comm
	leaders *mpi.Comm // ranked by team; nil on other ranks
	teams   int
	index   int
}

func newLayout(world *mpi.Comm, chains int) (*layout, error) {
	l := &layout{world: world, teams: min(chains, world.Size())}
	l.index = world.Rank() * l.teams / world.Size()
	var err error
	if l.team, err = world.Split(l.index, world.Rank()); err != nil {
		return nil, err
	}
	color := mpi.Undefined
	if l.isLeader() {
		color = 0
	}
	if l.leaders, err = world.Split(color, l.index); err != nil {
		return nil, err
	}
	return l, nil
}

func (l *layout) isLeader() bool { return l.team.Rank() == 0 }

func (l *layout) owner(chain int) int { return chain % l.teams }

func (l *layout) free() {
	l.leaders.Free()
	l.team.Free()
}
