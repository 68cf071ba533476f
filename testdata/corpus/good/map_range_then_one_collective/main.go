// Map order affects only local sums, and keys gathered from the map are sorted before use.
package main

import (
	"fmt"
	"sort"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	timers := map[string]int{"solve": 3, "halo": 2, "io": 1}
	var names []string
	local := 0
	for name, t := range timers {
		names = append(names, name)
		local += t
	}
	sort.Strings(names)
	for _, name := range names {
		if err := world.BarrierTag(name); err != nil {
			return err
		}
	}
	for range len(timers) {
		if err := world.Barrier(); err != nil {
			return err
		}
	}
	total, err := mpi.AllreduceValue(world, local, mpi.Sum)
	if err != nil {
		return err
	}
	if got, want := total, 6*world.Size(); got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
