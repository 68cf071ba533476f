package mpifile

import (
	"cmp"
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/comm"
)

// WriteOrdered writes each rank's buffer, in rank order, at the position that all ranks share,
// and moves that past the whole. It is collective. The buffers may differ in length, and be empty.
func (f *File) WriteOrdered(buf any) error {
	return f.collective("File.WriteOrdered", toFile, buf, ordered{})
}

// ReadOrdered fills each rank's buffer, in rank order, from the position that all ranks share,
// and moves that past the whole. It is collective.
func (f *File) ReadOrdered(buf any) error {
	return f.collective("File.ReadOrdered", fromFile, buf, ordered{})
}

// WriteBlock writes one row-major array at the position that all ranks share, and moves that past
// the whole. It is collective. All ranks give the array's shape, and each gives the elements of
// its own block, which has the given size and begins at start. As in a message, the
// elements of a [][3]float64 are float64s.
//
// A block may be empty. An element that no block holds is zero, and one that several hold has the value of any.
func (f *File) WriteBlock(buf any, shape, start, size []int) error {
	return f.collective("File.WriteBlock", toFile, buf, blocks{shape, start, size})
}

// ReadBlock fills buf with this rank's block of one row-major array at the position that all ranks
// share, and moves that past the whole. It is collective, with arguments as for [File.WriteBlock].
// The blocks may overlap, and need not be those that were written.
func (f *File) ReadBlock(buf any, shape, start, size []int) error {
	return f.collective("File.ReadBlock", fromFile, buf, blocks{shape, start, size})
}

// An arrangement places the ranks' buffers in a stretch of the file.
type arrangement interface {
	// check returns what is wrong with this rank's arguments.
	check(t *transfer) error
	// run is collective, and transfers the stretch that begins at an offset.
	run(call *comm.Call, t *transfer, offset int64) (outcome, error)
}

// An outcome is what became of this rank's part of a collective transfer.
type outcome struct {
	end   int64 // of the whole stretch
	fault error // which the other ranks don't know yet
}

func (f *File) collective(name string, d direction, buf any, a arrangement) error {
	call := f.enter(name)
	if err := f.usable(); err != nil {
		return call.Exit(err)
	}
	end, err := f.together(&call, d, buf, a)
	if f.record(&call, d, end, err); err == nil {
		f.mu.Lock()
		f.position = end
		f.mu.Unlock()
	}
	return exit(&call, err)
}

func (f *File) together(call *comm.Call, d direction, buf any, a arrangement) (end int64, err error) {
	t, err := f.begin(call, d, buf)
	defer t.end()
	if err == nil {
		err = a.check(t)
	}
	if err := agree(call, err); err != nil {
		return 0, err
	}
	f.mu.Lock()
	position := f.position
	f.mu.Unlock()
	o, err := a.run(call, t, position)
	if err != nil {
		return 0, err
	}
	return o.end, agree(call, cmp.Or(o.fault, t.end()))
}

type ordered struct{}

func (ordered) check(*transfer) error { return nil }

func (ordered) run(call *comm.Call, t *transfer, offset int64) (o outcome, err error) {
	lengths := make([]int64, call.Comm().Size())
	if err := call.Step(&coll.Signature{Kind: coll.Allgather}, &coll.Args{Send: int64(t.memory.Len()), Recv: lengths}); err != nil {
		return o, err
	}
	var before, total int64
	for rank, length := range lengths {
		if total += length; rank < call.Comm().Rank() {
			before = total
		}
	}
	if o.end, o.fault = t.reaches(offset, total); o.fault == nil {
		o.fault = t.move(0, t.memory.Len(), offset+before)
	}
	return o, nil
}

type blocks struct{ shape, start, size []int }

func (b blocks) check(t *transfer) error { return b.validate(t.layout, t.memory.Len()) }

func (b blocks) run(call *comm.Call, t *transfer, offset int64) (o outcome, err error) {
	array := fmt.Sprintf("%v x %v", b.shape, t.layout)
	if err := call.Step(&coll.Signature{Kind: coll.Barrier, Tag: array}, &coll.Args{}); err != nil {
		return o, err
	}
	mine := newBox(b.shape, b.start, b.size, t.layout.Size())
	if o.end, o.fault = t.reaches(offset, mine.arrayBytes); o.fault != nil { // as on all ranks
		return o, nil
	}
	if t.direction == fromFile {
		o.fault = t.readBox(mine, offset)
		return o, nil
	}
	all, err := b.worthRegrouping(call, mine, t.layout.Size())
	switch {
	case err != nil:
	case all != nil:
		o.fault, err = t.writeRegrouped(call, all, offset)
	default:
		o.fault = t.writeBox(mine, offset)
	}
	return o, err
}
