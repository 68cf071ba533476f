// The workers also send at step 0.
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var (
	steps = flag.Int("steps", 9, "time steps")
	every = flag.Int("every", 3, "steps between outputs")
)

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		if c.Size() == 1 || *every <= 0 {
			return nil
		}
		if c.Rank() == 0 {
			for range *steps / *every * (c.Size() - 1) {
				if _, err := c.Recv(new(float64), mpi.AnySource, 0); err != nil { // BUG: deadlock
					return err
				}
			}
		} else {
			for step := 0; step <= *steps; step++ { // BUG: deadlock
				if step%*every == 0 {
					if err := c.Send(1.0, 0, 0); err != nil { // BUG: deadlock
						return err
					}
				}
			}
		}
		var req *mpi.Request
		sum := 0
		for step := range *steps {
			if step > 0 {
				if _, err := req.Wait(); err != nil {
					return err
				}
				fmt.Println(sum)
			}
			if step < *steps-1 {
				req = c.Iallreduce(step, &sum, mpi.Sum)
			}
		}
		return nil
	})
}
