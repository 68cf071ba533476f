// The last rank sends past the end of the line.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank := world.Rank()
	req := world.Isend(1.0, rank+1, 0) // BUG: argument
	if rank > 0 {
		var in float64
		if _, err := world.Recv(&in, rank-1, 0); err != nil {
			return err
		}
	}
	_, err := req.Wait() // BUG: argument
	return err
}
