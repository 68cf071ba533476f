package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestEveryTaskIsDoneOnce(t *testing.T) {
	want := []string{
		"12 has the factors [2 2 3]\n",
		"35 has the factors [5 7]\n",
		"7 has the factors [7]\n",
		"skipped: factoring 0: value out of range\n",
	}
	mpitest.Explore(t, 3, func(world *mpi.Comm) error {
		var out strings.Builder
		if err := run(world, []int{12, 0, 7, 35}, &out); err != nil {
			return err
		}
		if got := slices.Sorted(strings.Lines(out.String())); world.Rank() == manager && !slices.Equal(got, want) {
			return fmt.Errorf("the manager printed %q", got)
		}
		return nil
	})
}
