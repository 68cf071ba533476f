// The last rank has one more plane, and so one more reduction.
package main

import (
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var width = flag.Int("width", 4, "planes on each rank")

type slab struct{ first, last int }

func (s slab) planes() int { return s.last - s.first + 1 }

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		s := slab{first: c.Rank() * *width}
		s.last = s.first + *width - 1 // BUG: collective
		if c.Rank() == c.Size()-1 {   // BUG: collective
			s.last++ // BUG: collective
		}
		for z := s.first; z <= s.last; z++ { // BUG: collective
			if _, err := mpi.AllreduceValue(c, float64(z), mpi.Sum); err != nil { // BUG: collective
				return err
			}
		}
		mine := make([]float64, s.planes())
		all := make([]float64, *width*c.Size())
		return c.Allgather(mine, all) // BUG: collective
	})
}
