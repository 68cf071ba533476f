// The checkpoint's period depends on the rank.
package main

import (
	"fmt"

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
			{3, func(int) error { return c.Allreduce(&energy, &energy, mpi.Max) }},
			{4 + c.Rank()%2, func(step int) error { return c.BarrierTag("checkpoint") }}, // BUG: collective
			{1 + c.Rank(), func(step int) error { _, err := fmt.Println(step); return err }},
		}
		for step := 1; step <= 12; step++ {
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
