// At most a few sends are in flight; the oldest is waited for before its slot is reused.
package main

import (
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var (
	window = flag.Int("window", 3, "sends in flight")
	total  = flag.Int("total", 20, "messages")
)

func produce(c *mpi.Comm) error {
	slots, reqs := make([][]float64, *window), make([]*mpi.Request, *window)
	for i := range *total {
		k := i % len(slots)
		if _, err := reqs[k].Wait(); err != nil {
			return err
		}
		slots[k] = append(slots[k][:0], float64(i), 2)
		reqs[k] = c.Isend(slots[k], 1, 0)
	}
	return mpi.WaitAll(reqs...)
}

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		if c.Size() < 2 || c.Rank() > 1 || *window < 1 {
			return nil
		}
		if c.Rank() == 0 {
			return produce(c)
		}
		for range *total {
			if _, err := c.Recv(make([]float64, 2), 0, 0); err != nil {
				return err
			}
		}
		return nil
	})
}
