// The upper bound doesn't move with the lower one.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		const width = 6
		lo := c.Rank() * width
		hi := c.Size() * width     // BUG: collective
		for i := lo; i < hi; i++ { // BUG: collective
			if err := c.Barrier(); err != nil { // BUG: collective
				return err
			}
		}
		for k := range c.Size() {
			peer := (c.Rank() + k) % c.Size()
			if peer == c.Rank() {
				continue
			}
			if err := c.BarrierTag("round"); err != nil {
				return err
			}
		}
		others := make([]int, 0, c.Size())
		for r := range c.Size() {
			if r != c.Rank() {
				others = append(others, r)
			}
		}
		for range others {
			if err := c.BarrierTag("other"); err != nil {
				return err
			}
		}
		return nil
	})
}
