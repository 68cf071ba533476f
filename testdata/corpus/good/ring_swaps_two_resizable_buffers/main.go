// Blocks travel round a ring through two buffers that change places.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	right, left := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
	out := make([]float64, 16)
	for i := range out {
		out[i] = float64(c.Rank() + i)
	}
	var spare []float64
	for range c.Size() - 1 {
		send := c.Isend(out, right, 0)
		in := spare[:0]
		if _, err := c.Recv(&in, left, 0); err != nil {
			return err
		}
		if _, err := send.Wait(); err != nil {
			return err
		}
		out, spare = in, out
		fmt.Println(out)
	}
	return nil
}
