// Sendrecv receives through a pointer to the slice that it sends.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	right, left := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
	block := make([]float64, 16)
	for i := range block {
		block[i] = float64(c.Rank() + i)
	}
	sum := 0.0
	for range c.Size() - 1 {
		if _, err := c.Sendrecv(block, right, 0, &block, left, 0); err != nil { // BUG: inflight
			return err
		}
		for _, x := range block {
			sum += x
		}
	}
	fmt.Println(sum)
	return nil
}
