// Package farm deals tasks out to teams of ranks.
package farm

import (
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// The manager is rank 0 of both the world and the office.
const (
	manager = 0
	leader  = 0
)

// Layout is a rank's place in the farm. A job of one rank is its own manager and only team.
type Layout struct {
	world  *mpi.Comm
	team   *mpi.Comm // nil on a manager that has workers
	office *mpi.Comm // the manager and the leaders; nil on the others
	number int       // of the team

	tasks int
	busy  time.Duration
}

// NewLayout forms teams of teamSize workers. The last may be smaller. Collective.
func NewLayout(world *mpi.Comm, teamSize int) (*Layout, error) {
	l := &Layout{world: world, number: mpi.Undefined}
	switch rank := world.Rank(); {
	case world.Size() == 1:
		l.number = 0
	case rank != manager:
		l.number = (rank - 1) / teamSize
	}
	var err error
	if l.team, err = world.Split(l.number, world.Rank()); err != nil {
		return nil, err
	}
	color := mpi.Undefined
	if l.IsManager() || l.team.Rank() == leader {
		color = 0
	}
	if l.office, err = world.Split(color, world.Rank()); err != nil {
		l.team.Free()
		return nil, err
	}
	return l, nil
}

func (l *Layout) IsManager() bool { return l.world.Rank() == manager }

func (l *Layout) Free() {
	l.office.Free()
	l.team.Free()
}

type Usage struct {
	Team, Ranks, Tasks int
	Busy               float64 // seconds, summed over the team
}

// Usage tells the manager what each team has done. All ranks call it.
func (l *Layout) Usage() ([]Usage, error) {
	var mine, all []Usage
	if l.team != nil {
		u := Usage{Team: l.number, Ranks: l.team.Size(), Tasks: l.tasks}
		if err := l.team.Reduce(l.busy.Seconds(), &u.Busy, mpi.Sum, leader); err != nil {
			return nil, err
		}
		mine = append(mine, u)
	}
	if l.office == nil {
		return nil, nil
	}
	err := l.office.Gatherv(mine, &all, nil, manager)
	return all, err
}
