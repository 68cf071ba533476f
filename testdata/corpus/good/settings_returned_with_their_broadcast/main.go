// The compiler reads a returned variable after the broadcast in the same statement has filled it.
package main

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type settings struct {
	Steps  int
	Output string
}

func load(c *mpi.Comm) (settings, error) {
	var s settings
	if c.Rank() == 0 {
		s.Output = os.Args[0]
	}
	return s, c.Bcast(&s.Output, 0)
}

func steps(c *mpi.Comm) (int, error) {
	n := 0
	if c.Rank() == 0 {
		n = 3
	}
	return n, c.Bcast(&n, 0)
}

func rounds(c *mpi.Comm, s *settings) (int, error) {
	if c.Rank() == 0 {
		s.Steps = 2
	}
	return s.Steps, c.Bcast(&s.Steps, 0)
}

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	s, err := load(c)
	if err != nil {
		return err
	}
	n, err := steps(c)
	if err != nil {
		return err
	}
	m, err := rounds(c, &s)
	if err != nil {
		return err
	}
	for range n + m {
		if err := c.Barrier(); err != nil {
			return err
		}
	}
	if s.Output == "" {
		return nil
	}
	return c.Barrier()
}
