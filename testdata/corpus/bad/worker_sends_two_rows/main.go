// The worker sends more than a row.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

const height, width = 20, 32

func manager(c *mpi.Comm) error {
	image := make([]uint8, height*width)
	next, active := 0, c.Size()-1
	assign := func(worker int) error {
		row := -1
		if next < height {
			row, next = next, next+1
		} else {
			active--
		}
		return c.Send(row, worker, 0)
	}
	for w := 1; w < c.Size(); w++ {
		if err := assign(w); err != nil {
			return err
		}
	}
	for active > 0 {
		status, err := c.Probe(mpi.AnySource, mpi.AnyTag)
		if err != nil {
			return err
		}
		if _, err := c.Recv(image[status.Tag*width:][:width], status.Source, status.Tag); err != nil { // BUG: deadlock
			return err
		}
		if err := assign(status.Source); err != nil {
			return err
		}
	}
	return nil
}

func worker(c *mpi.Comm) error {
	for {
		var row int
		if _, err := c.Recv(&row, 0, 0); err != nil {
			return err
		}
		if row < 0 {
			return nil
		}
		if err := c.Send(make([]uint8, 2*width), 0, row); err != nil { // BUG: deadlock
			return err
		}
	}
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		role := worker
		if c.Rank() == 0 {
			role = manager
		}
		if err := role(c); err != nil { // BUG: deadlock
			return err
		}
		return c.Barrier()
	})
}
