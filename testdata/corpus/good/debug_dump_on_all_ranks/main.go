// A debug flag makes all ranks gather, and the root print.
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var debug = flag.Bool("debug", false, "dump the field")

func dump(c *mpi.Comm, field []float64) error {
	if !*debug {
		return nil
	}
	var all []float64
	if err := c.Gather(field, &all, 0); err != nil {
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
				if err := dump(c, field); err != nil {
					return err
				}
			}
			if err := c.Allreduce(field, field, mpi.Sum); err != nil {
				return err
			}
		}
		return nil
	})
}
