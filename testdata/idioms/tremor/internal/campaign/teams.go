package campaign

import (
	"log"
	"slices"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// teams divides the job into groups that each model whole shots.
type teams struct {
	world *mpi.Comm
	team  *mpi.Comm
	heads *mpi.Comm // each team's rank 0; nil on the others
	index int
	count int
}

func formTeams(world *mpi.Comm, count int) (*teams, error) {
	t := &teams{world: world, count: count, index: world.Rank() * count / world.Size()}
	var err error
	if t.team, err = world.Split(t.index, world.Rank()); err != nil {
		return nil, err
	}
	color := mpi.Undefined
	if t.isHead() {
		color = 0
	}
	if t.heads, err = world.Split(color, t.index); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *teams) isHead() bool { return t.team.Rank() == 0 }

func (t *teams) free() {
	t.heads.Free()
	t.team.Free()
}

// outcome sums up one shot.
type outcome struct {
	Shot, Team int32
	Peak       float64
	FirstBreak float64
}

// merge sums the heads' images, and joins their outcomes, on the first head.
func (t *teams) merge(image []float64, mine []outcome) ([]float64, []outcome, error) {
	stack := make([]float64, len(image))
	summing := t.heads.Ireduce(image, stack, mpi.Sum, 0)
	var all []outcome
	err := t.heads.Gatherv(mine, &all, nil, 0)
	if _, werr := summing.Wait(); err == nil {
		err = werr
	}
	slices.SortFunc(all, func(a, b outcome) int { return int(a.Shot - b.Shot) })
	return stack, all, err
}

// balance reports how evenly the kernels' time was spread.
func (t *teams) balance(busy time.Duration, log *log.Logger) error {
	var times []float64
	if t.world.Rank() == 0 {
		times = make([]float64, t.world.Size())
	}
	if err := t.world.Gather(busy.Seconds(), times, 0); err != nil {
		return err
	}
	if len(times) > 0 {
		log.Printf("kernels took %.3f to %.3f s", slices.Min(times), slices.Max(times))
	}
	return nil
}
