// A method passes the address of its pointer receiver.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type settings struct {
	Steps int
	Dt    float64
}

func (s *settings) share(c *mpi.Comm) error {
	return c.Bcast(&s, 0) // BUG: buftype
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	s := settings{Steps: 3}
	return s.share(world) // BUG: buftype
}
