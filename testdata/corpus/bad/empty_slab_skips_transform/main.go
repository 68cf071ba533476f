// A rank whose restored slab is all zero skips the transform, with its Alltoall.
//
//corpus:unseen
package main

import (
	"flag"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
)

var n = flag.Int("n", 64, "rows of each rank, for each rank")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(c *mpi.Comm) error {
	slab := make([]complex128, *n*c.Size())
	if flag.NArg() > 0 {
		f, err := mpifile.Open(c, flag.Arg(0))
		if err != nil {
			return err
		}
		defer f.Discard()
		if err := f.ReadOrdered(slab); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(slab, func(z complex128) bool { return z != 0 }) { // BUG: collective
		return nil
	}
	return c.Alltoall(slab, make([]complex128, len(slab))) // BUG: collective
}
