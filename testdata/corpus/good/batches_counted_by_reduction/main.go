// Empty batches are not sent, and a reduction tells each rank how many to expect.
package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	batches := make([][]int, c.Size())
	for range 3 {
		key := rand.IntN(1000)
		owner := key % c.Size()
		batches[owner] = append(batches[owner], key)
	}
	var sends []*mpi.Request
	senders := make([]int, c.Size())
	for r, batch := range batches {
		if r == c.Rank() || len(batch) == 0 {
			continue
		}
		senders[r] = 1
		sends = append(sends, c.Isend(batch, r, 0))
	}
	if err := c.Allreduce(mpi.InPlace, senders, mpi.Sum); err != nil {
		return err
	}
	mine := batches[c.Rank()]
	for range senders[c.Rank()] {
		var batch []int
		if _, err := c.Recv(&batch, mpi.AnySource, 0); err != nil {
			return err
		}
		mine = append(mine, batch...)
	}
	fmt.Println(mine)
	return mpi.WaitAll(sends...)
}
