// One buffer is refilled for each peer, on a mesh whose size is an argument.
package main

import (
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	n := 1000
	if len(os.Args) > 1 {
		n, _ = strconv.Atoi(os.Args[1])
	}
	buf := make([]float64, n)
	var reqs []*mpi.Request
	for r := range world.Size() {
		for i := range buf { // BUG: inflight
			buf[i] = float64(r) // BUG: inflight
		}
		reqs = append(reqs, world.Isend(buf, r, 0)) // BUG: inflight
	}
	for r := range world.Size() {
		if _, err := world.Recv(make([]float64, n), r, 0); err != nil {
			return err
		}
	}
	return mpi.WaitAll(reqs...)
}
