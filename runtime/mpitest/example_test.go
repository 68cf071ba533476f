package mpitest_test

import (
	"fmt"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func ExampleRun() {
	t := new(testing.T) // in a test, the test's own

	var sums [4]int
	mpitest.Run(t, len(sums), func(world *mpi.Comm) error {
		return world.Scan(world.Rank()+1, &sums[world.Rank()], mpi.Sum)
	})
	fmt.Println(sums)
	// Output: [1 3 6 10]
}
