// Each peer has its own block of two arrays, filled just before it is sent.
package main

import (
	"flag"
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var blockLen = flag.Int("block", 3, "values for each peer")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	n := *blockLen
	in, out := make([]int, n*size), make([]int, n*size)
	reqs := make([]*mpi.Request, 2*size)
	for peer := range size {
		for i := range n {
			out[peer*n+i] = rank
		}
		reqs[2*peer] = world.Irecv(in[peer*n:(peer+1)*n], peer, 0)
		reqs[2*peer+1] = world.Isend(out[peer*n:][:n], peer, 0)
	}
	for _, req := range reqs {
		if _, err := req.Wait(); err != nil {
			return err
		}
	}
	if got, want := slices.Max(in), size-1; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
