// A String method prints cached totals; the collective that refreshes them is called by all.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type stats struct {
	comm         *mpi.Comm
	local, total int
}

func (s *stats) refresh() error { return s.comm.Allreduce(s.local, &s.total, mpi.Sum) }

func (s *stats) String() string {
	return fmt.Sprint(s.total, " cells")
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		s := &stats{comm: c, local: c.Rank()}
		if err := s.refresh(); err != nil {
			return err
		}
		if c.Rank() == 0 {
			fmt.Printf("mesh: %v\n", s)
		}
		return c.Barrier()
	})
}
