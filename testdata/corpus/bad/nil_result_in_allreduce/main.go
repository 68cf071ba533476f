// Unlike Reduce, Allreduce needs a receive buffer on every rank.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	return world.Allreduce(1.0, nil, mpi.Sum) // BUG: argument
}
