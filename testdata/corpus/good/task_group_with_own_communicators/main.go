// Tasks of one group run collectives at once, each on the communicator in its own struct.
package main

import (
	"errors"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type group struct {
	wg   sync.WaitGroup
	errs chan error
}

func (g *group) Go(f func() error) { g.wg.Go(func() { g.errs <- f() }) }

type stage struct{ comm *mpi.Comm }

func (s *stage) work() error { return s.comm.Barrier() }

func newStage(world *mpi.Comm) (*stage, error) {
	c, err := world.Dup()
	return &stage{c}, err
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	fluid, err := newStage(world)
	if err != nil {
		return err
	}
	solid, err := newStage(world)
	if err != nil {
		return err
	}
	g := &group{errs: make(chan error, 2)}
	g.Go(fluid.work)
	g.Go(solid.work)
	if err := world.Barrier(); err != nil {
		return err
	}
	g.wg.Wait()
	return errors.Join(<-g.errs, <-g.errs)
}
