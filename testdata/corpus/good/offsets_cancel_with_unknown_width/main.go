// Each rank loops over its own window, whose width comes from a flag.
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
		s.last = s.first + *width - 1
		for z := s.first; z <= s.last; z++ {
			if _, err := mpi.AllreduceValue(c, float64(z), mpi.Sum); err != nil {
				return err
			}
		}
		mine := make([]float64, s.planes())
		all := make([]float64, *width*c.Size())
		return c.Allgather(mine, all)
	})
}
