// Package trail records what one process has done in a traced run, so that a finding can name the line
// at which its mistake was made. Only runs that have shown a fault are traced.
package trail

import (
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Turn is a branch that a rank took, a hunch, or a moment at which replay lost sight of something.
type Turn struct {
	Moment   uint64
	At       *code.Place
	Succ     int
	Cond     value.Value
	IsBranch bool // succ is a successor of the block, not a choice of function
	Meetings int  // that the process had met
	Hunch    *hunch.Hunch
	Guess    *code.Place // of a doubt that is a guess about a murky value
	Doubt    bool
	Sources  []Source // of the condition
	Cut      bool     // trips with collectives were skipped
}

// A Trail is the record of one process.
type Trail struct {
	Turns  []Turn
	stores map[uint64][]store // by variable
	makers map[*value.Object]*code.Place
}

// A store is a write to a variable or a field.
type store struct {
	at          *code.Place
	moment, val uint64
}

// NoteStore notes a write that may come to decide a branch or a peer.
func (t *Trail) NoteStore(r *value.Ref, v value.Value, at *code.Place, moment uint64) {
	if t.stores == nil {
		t.stores = map[uint64][]store{}
	}
	t.stores[r.Hash()] = append(t.stores[r.Hash()], store{at, moment, v.Hash()})
}

// NoteMaker notes where an array is made.
func (t *Trail) NoteMaker(o *value.Object, at *code.Place) {
	if t.makers == nil {
		t.makers = map[*value.Object]*code.Place{}
	}
	t.makers[o] = at
}

// Maker returns where an array was made, or nil.
func (t *Trail) Maker(o *value.Object) *code.Place { return t.makers[o] }
