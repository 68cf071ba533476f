package interp

import (
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Knowledge says, for each series of events that the host counts, how many of them
// are sure to have happened before now. It is a vector clock over a process's threads.
type Knowledge map[any]int

func (k Knowledge) Learn(other Knowledge) {
	for m, n := range other {
		k[m] = max(k[m], n)
	}
}

func (t *Thread) Publish(k *Knowledge) {
	if *k == nil {
		*k = Knowledge{}
	}
	k.Learn(t.Knows)
}

func (t *Thread) Exchange(k *Knowledge) {
	t.Publish(k)
	t.Knows.Learn(*k)
}

// ClockAt returns the knowledge that goes with the variable at r.
func (t *Thread) ClockAt(r *value.Ref) *Knowledge {
	k := t.syncs[r.Hash()]
	if k == nil {
		k = Knowledge{}
		t.syncs[r.Hash()] = k
	}
	return &k
}
