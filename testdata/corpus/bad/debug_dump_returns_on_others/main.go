//corpus:run -n 4 -debug

// All but the root return before the gather.
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var debug = flag.Bool("debug", false, "dump the field")

func dump(c *mpi.Comm, field []float64) error {
	if !*debug || c.Rank() != 0 { // BUG: collective
		return nil // BUG: collective
	}
	var all []float64
	if err := c.Gather(field, &all, 0); err != nil { // BUG: collective
		return err
	}
	if c.Rank() == 0 {
		fmt.Println(all)
	}
	return nil
}

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		field := make([]float64, 4)
		for step := range 10 {
			if step%5 == 0 {
				if err := dump(c, field); err != nil { // BUG: collective
					return err
				}
			}
			if err := c.Allreduce(field, field, mpi.Sum); err != nil { // BUG: collective
				return err
			}
		}
		return nil
	})
}
