// The body is sent only after the barrier.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if c.Size() < 2 {
			return nil
		}
		body := make([]float64, 1000)
		switch c.Rank() {
		case 0:
			if err := c.Send(len(body), 1, 1); err != nil {
				return err
			}
			defer c.Send(body, 1, 2) // BUG: deadlock
		case 1:
			var n int
			if _, err := c.Recv(&n, 0, 1); err != nil {
				return err
			}
			if _, err := c.Recv(make([]float64, n), 0, 2); err != nil { // BUG: deadlock
				return err
			}
		}
		return c.Barrier() // BUG: deadlock
	})
}
