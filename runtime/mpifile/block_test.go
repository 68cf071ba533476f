package mpifile_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

// A block's elements are their own places in the array, counted from 1.
type block struct{ shape, start, size []int }

func (b block) elements() []int32 {
	places := []int32{0}
	for i, n := range b.shape {
		next := make([]int32, 0, len(places)*b.size[i])
		for _, p := range places {
			for j := range b.size[i] {
				next = append(next, p*int32(n)+int32(b.start[i]+j))
			}
		}
		places = next
	}
	for i := range places {
		places[i]++
	}
	return places
}

// buffer returns elements as they are, or as a view of every other element of a longer slice.
func buffer(elements []int32, view bool) (buf any, contents func() []int32) {
	if !view {
		return elements, func() []int32 { return elements }
	}
	spread := make([]int32, 2*len(elements))
	for i, v := range elements {
		spread[2*i] = v
	}
	return mpi.Strided(spread, len(elements), 1, 2), func() []int32 {
		for i := range elements {
			elements[i] = spread[2*i]
		}
		return elements
	}
}

// tiling cuts an array into n blocks, of which some may be empty.
func tiling(r *rand.Rand, shape []int, n int) []block {
	blocks := []block{{shape, make([]int, len(shape)), shape}}
	for len(blocks) < n {
		b, axis := &blocks[r.IntN(len(blocks))], r.IntN(len(shape))
		rest, cut := block{shape, slices.Clone(b.start), slices.Clone(b.size)}, r.IntN(b.size[axis]+1)
		b.size = slices.Clone(b.size)
		b.size[axis], rest.start[axis], rest.size[axis] = cut, rest.start[axis]+cut, rest.size[axis]-cut
		blocks = append(blocks, rest)
	}
	return blocks
}

// scattering picks n blocks that may overlap and leave gaps.
func scattering(r *rand.Rand, shape []int, n int) (blocks []block) {
	for range n {
		b := block{shape: shape}
		for _, length := range shape {
			start := r.IntN(length/2 + 1)
			b.start, b.size = append(b.start, start), append(b.size, r.IntN(length-start+1))
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func TestBlocks(t *testing.T) {
	shapes := [][]int{{0, 3}, {1}, {17}, {5, 1, 4}, {7, 9}, {4, 5, 6}, {3, 2, 4, 3}, {40, 50, 30}, {3, 400_000}, {130, 9000}}
	for seed := range 4 * len(shapes) {
		r, shape := rand.New(rand.NewPCG(uint64(seed), 0)), shapes[seed/4]
		cut, view := tiling, r.IntN(2) == 0
		if seed%4 == 0 {
			cut = scattering
		}
		t.Run(fmt.Sprint(seed, shape), func(t *testing.T) {
			roundTrip(t, cut(r, shape, 2+r.IntN(4)), append(tiling(r, shape, 2), scattering(r, shape, r.IntN(2))...), view)
		})
	}
	t.Run("shares of several windows", func(t *testing.T) {
		shape := []int{1200, 1001}
		columns := []block{{shape, []int{0, 0}, []int{1200, 1}}, {shape, []int{0, 1}, []int{1200, 1000}}}
		roundTrip(t, columns, columns, false)
	})
	t.Run("an overlap as large as a gap", func(t *testing.T) {
		half := block{[]int{4, 4}, []int{0, 0}, []int{4, 2}}
		roundTrip(t, []block{half, half}, []block{half}, false)
	})
}

// roundTrip writes an array between two bytes, checks the file, and reads it back in other blocks.
func roundTrip(t *testing.T, written, read []block, view bool) {
	shape := written[0].shape
	array := make([]int32, len(block{shape, make([]int, len(shape)), shape}.elements()))
	for _, b := range written {
		for _, place := range b.elements() {
			array[place-1] = place
		}
	}
	mark := func(c *mpi.Comm) []byte { return []byte{'|'}[min(c.Rank(), 1):] }
	path := filepath.Join(t.TempDir(), "array")
	mpitest.Run(t, len(written), func(c *mpi.Comm) error {
		b := written[c.Rank()]
		buf, _ := buffer(b.elements(), view)
		return with(c, mpifile.Create, path, func(f *mpifile.File) error {
			return errors.Join(f.WriteOrdered(mark(c)), f.WriteBlock(buf, shape, b.start, b.size), f.WriteOrdered(mark(c)))
		})
	})
	want, _ := binary.Append([]byte{'|'}, binary.NativeEndian, array)
	wantOnly(t, path, append(want, '|'))

	mpitest.Run(t, len(read), func(c *mpi.Comm) error {
		b := read[c.Rank()]
		places := b.elements()
		buf, contents := buffer(slices.Repeat([]int32{-1}, len(places)), view)
		last := make([]byte, len(mark(c)))
		err := with(c, mpifile.Open, path, func(f *mpifile.File) error {
			return errors.Join(f.ReadOrdered(mark(c)), f.ReadBlock(buf, shape, b.start, b.size), f.ReadOrdered(last))
		})
		for i, got := range contents() {
			if got != array[places[i]-1] {
				return fmt.Errorf("element %d of %v is %d, want %d: %v", i, b, got, array[places[i]-1], err)
			}
		}
		if !slices.Equal(last, mark(c)) {
			return fmt.Errorf("after the array came %q: %v", last, err)
		}
		return err
	})
}

func TestMemoryDoesNotGrowWithTheFile(t *testing.T) {
	const rows, columns = 12 << 10, 2 << 10 // of bytes, on each of two ranks
	path := filepath.Join(t.TempDir(), "large")
	memory := make([]byte, 2*rows*columns)
	shape, size := []int{rows, 2 * columns}, []int{rows, columns}
	allocated := func(c *mpi.Comm) (uint64, error) {
		var stats runtime.MemStats
		err := c.Barrier()
		runtime.ReadMemStats(&stats)
		return stats.TotalAlloc, errors.Join(err, c.Barrier())
	}
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		start := []int{0, c.Rank() * columns}
		view := mpi.Block(memory, shape, start, size)
		before, err1 := allocated(c)
		err2 := with(c, mpifile.Create, path, func(f *mpifile.File) error { return f.WriteBlock(view, shape, start, size) })
		err3 := with(c, mpifile.Open, path, func(f *mpifile.File) error { return f.ReadBlock(view, shape, start, size) })
		after, err4 := allocated(c)
		if after-before > uint64(len(memory)/2) {
			t.Errorf("a file of %d bytes took %d of memory", len(memory), after-before)
		}
		return errors.Join(err1, err2, err3, err4)
	})
}
