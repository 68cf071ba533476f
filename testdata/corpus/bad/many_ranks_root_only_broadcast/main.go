//corpus:run -n 6

// On five ranks or more, only the root broadcasts.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		rank, size := c.Rank(), c.Size()
		switch {
		case size == 1:
			if rank == 0 {
				return c.Barrier()
			}
			return nil
		case size == 2:
			if rank == 0 {
				return c.Send(1, 1, 0)
			}
			_, err := c.Recv(new(int), 0, 0)
			return err
		case size < 5:
			if rank < 4 {
				return c.BarrierTag("few")
			}
			return nil
		}
		if rank == 4 {
			if err := c.Send(2.5, 0, 1); err != nil {
				return err
			}
		}
		if rank == 0 {
			if _, err := c.Recv(new(float64), 4, 1); err != nil {
				return err
			}
		}
		if rank != 4 { // BUG: collective
			return nil // BUG: collective
		}
		return c.Bcast(&rank, 4) // BUG: collective
	})
}
