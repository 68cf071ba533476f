// The keys of a map are collected but not sorted, so ranks reduce the timers in different orders.
//
//corpus:unseen
package main

import (
	"maps"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	timers := map[string]float64{"solve": 3, "halo": 2, "io": 1}
	names := slices.Collect(maps.Keys(timers)) // BUG: collective
	for _, name := range names {               // BUG: collective
		if err := world.BarrierTag(name); err != nil { // BUG: collective
			return err
		}
	}
	return nil
}
