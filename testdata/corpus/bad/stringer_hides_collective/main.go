// String runs a collective, and only the root prints.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type stats struct {
	comm         *mpi.Comm
	local, total int
}

func (s *stats) refresh() error { return s.comm.Allreduce(s.local, &s.total, mpi.Sum) } // BUG: collective

func (s *stats) String() string {
	err := s.refresh()                        // BUG: collective
	return fmt.Sprint(s.total, " cells", err) // BUG: collective
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		s := &stats{comm: c, local: c.Rank()}
		if err := s.refresh(); err != nil {
			return err
		}
		if c.Rank() == 0 { // BUG: collective
			fmt.Printf("mesh: %v\n", s) // BUG: collective
		}
		return c.Barrier() // BUG: collective
	})
}
