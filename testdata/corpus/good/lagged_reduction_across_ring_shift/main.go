// Each step starts a reduction and shifts a value round the ring. The next step waits for the reduction.
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var steps = flag.Int("steps", 20, "number of time steps")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(c *mpi.Comm) error {
	right, left := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
	u := float64(c.Rank())
	var energy, total, ghost float64
	var pending *mpi.Request
	for step := range *steps {
		if pending != nil {
			if _, err := pending.Wait(); err != nil {
				return err
			}
			fmt.Println(step, total)
		}
		energy = u * u
		pending = c.Iallreduce(&energy, &total, mpi.Sum)
		if _, err := c.Sendrecv(u, right, 0, &ghost, left, 0); err != nil {
			return err
		}
		u = (u + ghost) / 2
	}
	if pending != nil {
		if _, err := pending.Wait(); err != nil {
			return err
		}
	}
	return nil
}
