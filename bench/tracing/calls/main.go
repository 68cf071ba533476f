// Calls prints the nanoseconds that a rank spends on each call of a loop, on two ranks.
package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	const trips = 100_000
	var x, y int64
	peer := 1 - c.Rank()
	recv := func(source int) error {
		_, err := c.Recv(&y, source, 0)
		return err
	}
	loop := map[string]struct {
		calls int
		trip  func() error
	}{
		"ping-pong": {2, func() error {
			if c.Rank() == 0 {
				return errors.Join(c.Send(&x, peer, 0), recv(peer))
			}
			return errors.Join(recv(peer), c.Send(&x, peer, 0))
		}},
		"requests":  {3, func() error { return mpi.WaitAll(c.Irecv(&y, peer, 0), c.Isend(&x, peer, 0)) }},
		"allreduce": {1, func() error { return c.Allreduce(&x, &y, mpi.Sum) }},
	}[os.Args[1]]
	if err := c.Barrier(); err != nil {
		return err
	}
	start := time.Now()
	for range trips {
		if err := loop.trip(); err != nil {
			return err
		}
	}
	if c.Rank() == 0 {
		fmt.Println(float64(time.Since(start)) / float64(trips*loop.calls))
	}
	return nil
}
