package mpifile

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/layout"
)

// validate returns an error unless the block lies in its array, and a buffer of so many bytes holds just its elements.
func (b blocks) validate(element layout.ID, bytes int) error {
	if len(b.shape) == 0 || len(b.start) != len(b.shape) || len(b.size) != len(b.shape) {
		return fmt.Errorf("%w: the block has %d dimensions in shape, %d in start and %d in size", errs.ErrArgument, len(b.shape), len(b.start), len(b.size))
	}
	room, count := math.MaxInt64/int64(max(element.Size(), 1)), int64(1)
	for i, n := range b.shape {
		if n < 0 || b.start[i] < 0 || b.size[i] < 0 || b.size[i] > n-b.start[i] {
			return fmt.Errorf("%w: the block reaches outside its array: in dimension %d, of length %d, it takes %d from %d on", errs.ErrArgument, i, n, b.size[i], b.start[i])
		}
		room, count = room/int64(max(n, 1)), count*int64(b.size[i])
	}
	if room == 0 {
		return fmt.Errorf("%w: no file can hold an array of the shape %v", errs.ErrArgument, b.shape)
	}
	if count*int64(element.Size()) != int64(bytes) {
		return fmt.Errorf("%w: a block of the size %v has %d elements, but the buffer has %d x %v; mpi.Block selects part of a larger one",
			errs.ErrBuffer, b.size, count, element.Count(bytes), element)
	}
	return nil
}

// A box is the bytes of a block within those of its array. It is a set of runs of one
// length, which come in the same order in the array and in the block's own buffer.
// Unlike a runs.Set, it needs no memory for each row, and may be larger than memory.
type box struct {
	arrayBytes int64
	bytes      int64
	first      int64 // the offset of the first run
	run        int64 // the length of each
	loops      []loop
}

// A loop repeats what the loops after it make.
type loop struct {
	count, stride int64
	inner         int64 // the bytes in one repeat
}

func newBox(shape, start, size []int, element int) box {
	b := box{arrayBytes: int64(element), bytes: int64(element), run: int64(element)}
	for i, n := range slices.Backward(shape) {
		if b.first += int64(start[i]) * b.arrayBytes; b.run == b.arrayBytes && b.loops == nil {
			b.run *= int64(size[i])
		} else if size[i] > 1 {
			b.loops = slices.Insert(b.loops, 0, loop{int64(size[i]), b.arrayBytes, b.bytes})
		}
		b.arrayBytes, b.bytes = b.arrayBytes*int64(n), b.bytes*int64(size[i])
	}
	return b
}

// before returns how many of the box's bytes lie before an offset in the array.
func (b box) before(offset int64) (n int) {
	if offset -= b.first; offset <= 0 || b.bytes == 0 {
		return 0
	}
	for _, l := range b.loops {
		whole := min(offset/l.stride, l.count-1)
		n, offset = n+int(whole*l.inner), offset-whole*l.stride
	}
	return n + int(min(offset, b.run))
}

// offset returns where in the array the box's byte at a position lies.
func (b box) offset(at int) int64 {
	offset, rest := b.first, int64(at)
	for _, l := range b.loops {
		offset, rest = offset+rest/l.inner*l.stride, rest%l.inner
	}
	return offset + rest
}

// A piece is some of one run.
type piece struct {
	at, length int   // in the block's buffer
	offset     int64 // in the array
}

// pieces yields the box's bytes between two positions in its buffer.
func (b box) pieces(from, to int) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		innermost := loop{count: 1}
		if len(b.loops) > 0 {
			innermost = b.loops[len(b.loops)-1]
		}
		// Only the first run of each row is found by division, which would cost more than copying a short one.
		for run := int(b.run); from < to; {
			within := from % run
			start := b.offset(from - within)
			for i := int64(from/run) % innermost.count; i < innermost.count && from < to; i++ {
				p := piece{from, min(run-within, to-from), start + int64(within)}
				if !yield(p) {
					return
				}
				from, start, within = from+p.length, start+innermost.stride, 0
			}
		}
	}
}

// writeBox writes each run by itself, to an array at an offset in the file.
func (t *transfer) writeBox(b box, array int64) error {
	for p := range b.pieces(0, int(b.bytes)) {
		if err := t.move(p.at, p.length, array+p.offset); err != nil {
			return err
		}
	}
	return nil
}

// maxSkipped is the longest gap between runs that costs less to read than to go round.
const maxSkipped = 8 << 10

// readBox reads runs that lie close together in one go, with the gaps between them.
func (t *transfer) readBox(b box, array int64) error {
	for from, total := 0, int(b.bytes); from < total; {
		start := b.offset(from)
		to, end := from, start
		for p := range b.pieces(from, total) {
			if to > from && (p.offset-end > maxSkipped || p.offset+int64(p.length)-start > chunk) {
				break
			}
			to, end = p.at+p.length, p.offset+int64(p.length)
		}
		if int64(to-from) == end-start {
			if err := t.move(from, to-from, array+start); err != nil {
				return err
			}
		} else {
			t.stage = resized(t.stage, int(end-start))
			if err := t.file.read(t.stage, array+start); err != nil {
				return err
			}
			for p := range b.pieces(from, to) {
				t.memory.Unpack(t.stage[p.offset-start:][:p.length], p.at)
			}
		}
		from = to
	}
	return nil
}
