// Rank 0 alone reads the step to resume from, and tells the others.
package main

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	first := make([]int64, 1)
	if len(os.Args) > 1 {
		f, err := mpifile.Open(c, os.Args[1])
		if err != nil {
			return err
		}
		defer f.Discard()
		header := first[:0]
		if c.Rank() == 0 {
			header = first
		}
		if err := f.ReadOrdered(header); err != nil {
			return err
		}
		if err := c.Bcast(first, 0); err != nil {
			return err
		}
	}
	for step := first[0]; step < 10; step++ {
		if err := c.Barrier(); err != nil {
			return err
		}
	}
	return nil
}
