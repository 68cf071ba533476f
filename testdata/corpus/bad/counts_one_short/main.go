// The counts leave out one rank.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	counts := make([]int, world.Size()-1) // BUG: argument
	for i := range counts {
		counts[i] = 1
	}
	all := make([]int, world.Size())
	return world.Allgatherv([]int{1}, all, counts) // BUG: argument
}
