// One stage too many names partners that don't exist.
package main

import (
	"math/bits"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		rank, size := c.Rank(), c.Size()
		cube := 1 << (bits.Len(uint(size)) - 1)
		key := rand.Uint32()
		if rank >= cube {
			return c.Send(key, rank-cube, 0)
		}
		if rank+cube < size {
			var extra uint32
			if _, err := c.Recv(&extra, rank+cube, 0); err != nil {
				return err
			}
			key ^= extra
		}
		for stage := 2; stage <= 2*cube; stage <<= 1 { // BUG: argument
			for bit := stage >> 1; bit > 0; bit >>= 1 {
				var other uint32
				if _, err := c.Sendrecv(key, rank^bit, stage, &other, rank^bit, stage); err != nil { // BUG: argument
					return err
				}
				if (rank&stage == 0) == (rank&bit == 0) {
					key = min(key, other)
				} else {
					key = max(key, other)
				}
			}
		}
		return nil
	})
}
