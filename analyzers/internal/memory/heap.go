// Package memory holds the objects of one process. It reads and writes them at indexes that may be
// unknown, makes one value stand for several, and can take writes back.
package memory

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Heap is the memory of one process, with a journal by which writes can be taken back.
type Heap struct {
	User  User
	Sweep Sweep // under way, or nil
	// Assumed holds the objects behind unknown pointers.
	Assumed map[uint64]*value.Object
	Serial  int // of the last object
	// Generalized is set whenever a blur makes something less known than it was.
	Generalized bool

	steps    *int
	epoch    int
	journal  []Write
	joining  int  // lists, one inside another
	sawInput bool // a digest has met one
}

// New returns an empty heap that counts its work in steps. It needs a user.
func New(steps *int) Heap { return Heap{steps: steps, epoch: 1, Assumed: map[uint64]*value.Object{}} }

// A User is the thread that is running on a heap.
type User interface {
	// Settle returns the case of a choice that holds.
	Settle(v value.Value) value.Value
	// PickElement guesses which element of a table an unknown index selects, if that is worth a guess.
	PickElement(table, index value.Value) (value.Value, bool)
	// Pinned returns v as a constant if it is a setting that has a value.
	Pinned(v value.Value) value.Value
	// Fault is a panic of Go's own, about the values.
	Fault(about ...value.Value)
	// Reading reports whether the thread is parsing input of unknown length.
	Reading() bool
	// NoteDefault hears what an input takes the place of.
	NoteDefault(input, old value.Value)
}

// A Sweep runs code as though each store may or may not happen.
type Sweep interface {
	// Weaken returns what a location may hold after a store.
	Weaken(r *value.Ref, v value.Value) value.Value
	// Fail gives the sweep up.
	Fail()
}

// A Write is an object with one of its values.
type Write struct {
	Obj *value.Object
	Val value.Value
}

// A Checkpoint is a moment to which a heap can return.
type Checkpoint struct{ writes, Serial int }

func (h *Heap) Checkpoint() Checkpoint {
	h.epoch++
	return Checkpoint{len(h.journal), h.Serial}
}

func (h *Heap) RollBack(to Checkpoint) {
	for _, w := range slices.Backward(h.journal[to.writes:]) {
		w.Obj.Val = w.Val
	}
	h.journal = h.journal[:to.writes]
	h.epoch++
}

// WritesSince returns each object written since the Checkpoint, with the value that it had then.
func (h *Heap) WritesSince(c Checkpoint) []Write {
	var writes []Write
	h.epoch++
	for _, w := range h.journal[c.writes:] {
		if w.Obj.Epoch != h.epoch {
			w.Obj.Epoch = h.epoch
			writes = append(writes, w)
		}
	}
	h.epoch++
	return writes
}

func (h *Heap) Set(o *value.Object, v value.Value) {
	if o.Epoch != h.epoch {
		o.Epoch = h.epoch
		h.journal = append(h.journal, Write{o, o.Val})
	}
	o.Val = v
}

func (h *Heap) NewObject(id uint64, v value.Value) *value.Object {
	h.Serial++
	o := &value.Object{ID: id, Val: v, Serial: h.Serial, Epoch: h.epoch}
	o.Self.Obj = o
	return o
}

func (h *Heap) NewSlice(id uint64, content, length, capacity value.Value) *value.Slice {
	o := h.NewObject(id, content)
	o.Length = capacity
	return &value.Slice{Array: &o.Self, Length: length, Capacity: capacity}
}

// Behind returns the object that an unknown pointer, slice or map leads to.
func (h *Heap) Behind(v value.Value) *value.Object {
	o := h.Assumed[v.Hash()]
	if o == nil {
		o = h.NewObject(v.Hash(), value.Derive(value.SaltPointee, v).With(v.Marks&value.Input))
		o.Length = value.Derive(value.SaltLen, v).With(value.Natural | v.Marks&value.Input)
		o.Source, o.Serial, o.Epoch = value.Assumed, 0, 0 // it was there all along
		h.Assumed[o.ID] = o
	}
	return o
}

// WroteOld reports whether something that was there all along has been written since the checkpoint.
func (h *Heap) WroteOld(c Checkpoint) bool {
	return slices.ContainsFunc(h.journal[min(c.writes, len(h.journal)):], func(w Write) bool { return w.Obj.Serial == 0 })
}
