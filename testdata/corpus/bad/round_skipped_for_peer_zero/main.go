//corpus:unseen

// Each rank skips the round in which its peer is rank 0.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		const width = 6
		lo := c.Rank() * width
		hi := lo + width
		for i := lo; i < hi; i++ {
			if err := c.Barrier(); err != nil {
				return err
			}
		}
		for k := range c.Size() {
			peer := (c.Rank() + k) % c.Size()
			if peer == 0 && k > 0 { // BUG: collective
				continue // BUG: collective
			}
			if err := c.BarrierTag("round"); err != nil { // BUG: collective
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
