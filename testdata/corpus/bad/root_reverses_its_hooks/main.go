// The root runs its hooks in the opposite order.
package main

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type hook struct {
	every int
	run   func(step int) error
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		energy := float64(c.Rank())
		hooks := []hook{
			{3, func(int) error { return c.Allreduce(&energy, &energy, mpi.Max) }}, // BUG: collective
			{4, func(step int) error { return c.BarrierTag("checkpoint") }},        // BUG: collective
			{1 + c.Rank(), func(step int) error { _, err := fmt.Println(step); return err }},
		}
		if c.Rank() == 0 { // BUG: collective
			slices.Reverse(hooks) // BUG: collective
		}
		for step := 1; step <= 12; step++ { // BUG: collective
			for _, h := range hooks {
				if step%h.every == 0 { // BUG: collective
					if err := h.run(step); err != nil { // BUG: collective
						return err
					}
				}
			}
		}
		return nil
	})
}
