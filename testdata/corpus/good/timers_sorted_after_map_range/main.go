// Keys are collected from a map and sorted in several ways before the collectives.
package main

import (
	"math/rand/v2"
	"slices"
	"sort"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type entry struct {
	name    string
	seconds float64
}

func reduceAll(c *mpi.Comm, names []string, timers map[string]float64) error {
	for _, name := range names {
		if err := c.BarrierTag(name); err != nil {
			return err
		}
		if _, err := mpi.AllreduceValue(c, timers[name], mpi.Max); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		timers := map[string]float64{"solve": rand.Float64(), "halo": rand.Float64(), "io": rand.Float64()}
		var names []string
		var entries []entry
		for name, seconds := range timers {
			names = append(names, name)
			entries = append(entries, entry{name, seconds})
		}
		sort.Sort(sort.Reverse(sort.StringSlice(names)))
		if err := reduceAll(c, names, timers); err != nil {
			return err
		}
		sort.Slice(entries, func(i, j int) bool { return entries[i].name < entries[j].name })
		for i, e := range entries {
			names[i] = e.name
		}
		if err := reduceAll(c, names, timers); err != nil {
			return err
		}
		slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(b.name, a.name) })
		for _, e := range entries {
			if err := c.BarrierTag(e.name); err != nil {
				return err
			}
		}
		return nil
	})
}
