// The list offsets is a prefix sum of gathered lengths, so it never decreases, and the parts of next that are
// received from different ranks are disjoint.
package main

import (
	"math/rand"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type forest struct {
	c       *mpi.Comm
	leaves  []int32
	offsets []int
}

func (f *forest) sync() error {
	counts := make([]int, f.c.Size())
	if err := f.c.Allgather(len(f.leaves), counts); err != nil {
		return err
	}
	f.offsets = make([]int, len(counts)+1)
	for r, n := range counts {
		f.offsets[r+1] = f.offsets[r] + n
	}
	return nil
}

func (f *forest) refine() error {
	var out []int32
	for _, l := range f.leaves {
		if rand.Intn(2) == 0 {
			l++
			out = append(out, l)
		}
		out = append(out, l)
	}
	f.leaves = out
	return f.sync()
}

func (f *forest) partition() error {
	me, size := f.c.Rank(), f.c.Size()
	want := make([]int, size+1)
	for r := range want {
		want[r] = f.offsets[size] * r / size
	}
	if slices.Equal(want, f.offsets) {
		return nil
	}
	next := make([]int32, want[me+1]-want[me])
	var reqs []*mpi.Request
	for r := range size {
		if lo, hi := max(want[me], f.offsets[r]), min(want[me+1], f.offsets[r+1]); lo < hi {
			reqs = append(reqs, f.c.Irecv(next[lo-want[me]:hi-want[me]], r, 1))
		}
		if lo, hi := max(want[r], f.offsets[me]), min(want[r+1], f.offsets[me+1]); lo < hi {
			reqs = append(reqs, f.c.Isend(f.leaves[lo-f.offsets[me]:hi-f.offsets[me]], r, 1))
		}
	}
	if err := mpi.WaitAll(reqs...); err != nil {
		return err
	}
	f.leaves = next
	return f.sync()
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		f := &forest{c: c}
		if c.Rank() == 0 {
			f.leaves = []int32{0}
		}
		for range 6 {
			if err := f.refine(); err != nil {
				return err
			}
			if err := f.partition(); err != nil {
				return err
			}
		}
		return nil
	})
}
