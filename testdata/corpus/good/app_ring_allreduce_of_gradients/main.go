// A ring allreduce in chunks of a vector whose length is a flag.
package main

import (
	"errors"
	"flag"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var length = flag.Int("length", 37, "parameters")

type number interface{ ~float32 | ~float64 }

func ringAllreduce[T number](c *mpi.Comm, v []T) error {
	p, r := c.Size(), c.Rank()
	chunk := func(i int) []T {
		i = (i%p + p) % p
		return v[i*len(v)/p : (i+1)*len(v)/p]
	}
	scratch := make([]T, len(v)/p+1)
	for s := range p - 1 {
		req := c.Isend(chunk(r-s), (r+1)%p, s)
		status, err := c.Recv(scratch, (r+p-1)%p, s)
		if err != nil {
			return err
		}
		target := chunk(r - s - 1)
		for i := range status.Count {
			target[i] += scratch[i]
		}
		if _, err := req.Wait(); err != nil {
			return err
		}
	}
	for s := range p - 1 {
		if _, err := c.Sendrecv(chunk(r+1-s), (r+1)%p, s, chunk(r-s), (r+p-1)%p, s); err != nil {
			return err
		}
	}
	return nil
}

type weight float32

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		g := slices.Repeat([]weight{1}, *length)
		if err := ringAllreduce(c, g); err != nil {
			return err
		}
		if slices.ContainsFunc(g, func(w weight) bool { return int(w) != c.Size() }) {
			return errors.New("wrong sum")
		}
		return nil
	})
}
