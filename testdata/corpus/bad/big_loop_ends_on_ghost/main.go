//corpus:unseen

// The last turn of a long loop writes the ghost.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

const cells = 100_000

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		inside := 0
		for i := c.Rank(); i < 1_000_000; i += c.Size() {
			if x := float64(i) / 1e6; x*x < 0.5 {
				inside++
			}
		}
		grid := make([]float64, cells+2)
		for step := range 500 {
			right, left := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
			r := c.Irecv(grid[cells+1:], left, step) // BUG: inflight
			if step == 0 {
				for i := 1; i <= cells+1; i++ { // BUG: inflight
					grid[i] = float64(i) // BUG: inflight
				}
			}
			if err := c.Send(grid[cells], right, step); err != nil {
				return err
			}
			if _, err := r.Wait(); err != nil {
				return err
			}
			if step%250 == 249 {
				if err := c.Allreduce(&inside, &inside, mpi.Max); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
