// A sync.Once duplicates the world on first use, and only odd ranks ever use it.
package main

import (
	"fmt"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type services struct {
	world   *mpi.Comm
	once    sync.Once
	private *mpi.Comm
	err     error
}

func (s *services) comm() (*mpi.Comm, error) {
	s.once.Do(func() { s.private, s.err = s.world.Dup() }) // BUG: collective
	return s.private, s.err
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	s := &services{world: world}
	if world.Rank()%2 == 1 { // BUG: collective
		c, err := s.comm() // BUG: collective
		if err != nil {
			return err
		}
		fmt.Println("private rank", c.Rank())
	}
	return world.Barrier() // BUG: collective
}
