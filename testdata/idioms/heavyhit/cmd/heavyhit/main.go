// Command heavyhit finds the commonest keys of a stream, merging sketches by recursive doubling.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"heavyhit/internal/butterfly"
)

type entry struct{ Key, Count int }

// merger returns a merge that keeps the k largest counts.
func merger(k int) func(a, b []entry) []entry {
	return func(a, b []entry) []entry {
		sum := map[int]int{}
		for _, e := range slices.Concat(a, b) {
			sum[e.Key] += e.Count
		}
		var all []entry
		for key, n := range sum {
			all = append(all, entry{key, n})
		}
		slices.SortFunc(all, func(x, y entry) int {
			return cmp.Or(y.Count-x.Count, x.Key-y.Key)
		})
		return all[:min(k, len(all))]
	}
}

func main() {
	items := flag.Int("items", 2000, "items on each rank")
	keep := flag.Int("keep", 16, "size of the sketch")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		zipf := rand.NewZipf(rand.New(rand.NewPCG(3, uint64(world.Rank()))), 1.3, 1, 500)
		stream := make([]entry, *items)
		for i := range stream {
			stream[i] = entry{int(zipf.Uint64()), 1}
		}
		merge := merger(*keep)
		top, err := butterfly.Allmerge(world, merge(stream, nil), merge)
		if err != nil {
			return err
		}
		// All ranks have the same candidates, so that they can be counted exactly.
		exact := make([]int, len(top))
		for _, e := range stream {
			for i, t := range top {
				if t.Key == e.Key {
					exact[i]++
				}
			}
		}
		if err := world.Allreduce(mpi.InPlace, exact, mpi.Sum); err != nil {
			return err
		}
		if world.Rank() == 0 && len(top) > 0 {
			fmt.Printf("key %d occurs %d times\n", top[0].Key, exact[0])
		}
		return nil
	})
}
