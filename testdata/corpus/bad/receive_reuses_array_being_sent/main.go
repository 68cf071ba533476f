// The receive buffer is an empty slice of the array that is being sent.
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
	for range c.Size() - 1 {
		send := c.Isend(out, right, 0)                  // BUG: inflight
		in := out[:0]                                   // BUG: inflight
		if _, err := c.Recv(&in, left, 0); err != nil { // BUG: inflight
			return err
		}
		if _, err := send.Wait(); err != nil {
			return err
		}
		out = in
		fmt.Println(out)
	}
	return nil
}
