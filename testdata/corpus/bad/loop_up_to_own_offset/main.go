// The loop runs up to this rank's own prefix sum.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		ready := c.Isend(true, 0, 0)
		first := -1
		if c.Rank() == 0 {
			for range c.Size() {
				status, err := c.Recv(new(bool), mpi.AnySource, 0)
				if err != nil {
					return err
				}
				if first < 0 {
					first = status.Source
				}
			}
		}
		if _, err := ready.Wait(); err != nil {
			return err
		}
		if err := c.Allreduce(first, &first, mpi.Max); err != nil {
			return err
		}
		var offset, total int
		if err := c.Scan(c.Rank()+1, &offset, mpi.Sum); err != nil {
			return err
		}
		total, err := mpi.BcastValue(c, offset, c.Size()-1)
		if err != nil {
			return err
		}
		for i := range min(total, offset) { // BUG: collective
			mine := offset-c.Rank()-1 <= i && i < offset
			if _, err := mpi.BcastValue(c, mine, first); err != nil { // BUG: collective
				return err
			}
		}
		return nil
	})
}
