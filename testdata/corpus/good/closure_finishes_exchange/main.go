// A helper returns a function that completes its requests.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func begin(world *mpi.Comm, in, out []int) func() error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	reqs := []*mpi.Request{world.Irecv(in, left, 0), world.Isend(out, right, 0)}
	return func() error { return mpi.WaitAll(reqs...) }
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	in, out := []int{0}, []int{1}
	for range 3 {
		finish := begin(world, in, out)
		local := out[0] + 1
		if err := finish(); err != nil {
			return err
		}
		out[0] = in[0] + local
		in, out = out, in
	}
	return nil
}
