// Bruck's allgather, with messages that double in length.
package main

import (
	"fmt"
	"math/bits"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func allgather[T any](c *mpi.Comm, mine T) ([]T, error) {
	p, r := c.Size(), c.Rank()
	have := make([]T, p)
	have[0] = mine
	for d := 1; d < p; d <<= 1 {
		n := min(d, p-d)
		if _, err := c.Sendrecv(have[:n], (r-d+p)%p, bits.Len(uint(d)), have[d:d+n], (r+d)%p, bits.Len(uint(d))); err != nil {
			return nil, err
		}
	}
	return append(have[p-r:], have[:p-r]...), nil
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		all, err := allgather(c, [2]int{c.Rank(), 7})
		if err != nil {
			return err
		}
		for r, v := range all {
			if v[0] != r {
				return fmt.Errorf("got %v", all)
			}
		}
		return nil
	})
}
