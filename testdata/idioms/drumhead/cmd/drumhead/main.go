// Command drumhead finds the natural modes of a membrane by finite elements.
package main

import (
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"drumhead/internal/job"
)

func main() {
	input, results := "drum.inp", ""
	switch len(os.Args) {
	case 3:
		results = os.Args[2]
		fallthrough
	case 2:
		input = os.Args[1]
	case 1:
	default:
		fmt.Fprintln(os.Stderr, "usage: drumhead [DECK [RESULTS]]")
		os.Exit(2)
	}
	mpi.Main(func(world *mpi.Comm) error {
		j := job.Job{Comm: world, Input: input, Results: results, Listing: os.Stdout}
		return j.Execute()
	})
}
