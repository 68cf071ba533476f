// Hello prints a greeting from each rank, and then a sum that all of them compute.
//
//	mpigo -n 4 ./examples/hello
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	fmt.Printf("hello from rank %d of %d\n", world.Rank(), world.Size())

	// A collective needs every rank, so it stays outside the test of the rank.
	sum, err := mpi.AllreduceValue(world, world.Rank(), mpi.Sum)
	if err != nil {
		return err
	}
	if world.Rank() == 0 {
		fmt.Println("the ranks add up to", sum)
	}
	return nil
}
