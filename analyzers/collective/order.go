package collective

import (
	"fmt"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

type orderKey struct {
	loop  *value.Traversal
	trip  int
	group *model.Group
}

// Entering reports collectives that differ from one trip to the next of a
// loop over a map. Replay takes the same order on all ranks; Go does not.
func (c *check) Entering(t model.Thread, e *model.Entry) {
	why := t.Steered
	if !why.Ordering() {
		why = nil
	}
	var sum value.Value
	for _, v := range append(e.Args[:len(e.Args):len(e.Args)], e.Data.Elems) {
		value.AnyPart(v, func(v value.Value) bool {
			if v.Why.Ordering() {
				why, sum = v.Why, t.Digest(sum.Hash(), v)
			}
			return false
		})
	}
	if why == nil {
		return
	}
	l := why.Order
	key := orderKey{loop: l, trip: l.Trips}
	if e.Call.Nonblocking { // those on different communicators may start in any order
		key.group = e.Comm.Group
	}
	trip := append(c.ordered[key], ident.Mix(e.At.Stack(), sum.Hash()))
	c.ordered[key] = trip
	for earlier := l.Trips - 1; earlier >= max(0, l.Trips-2); earlier-- {
		if other := c.ordered[orderKey{l, earlier, key.group}]; len(other) >= len(trip) && other[len(trip)-1] != trip[len(trip)-1] {
			at := code.CommonCaller(e.At, why.At)
			f := finding.Fault{Check: name, At: at, Keys: []*code.Place{at, why.At}, Message: fmt.Sprintf(
				"%s in the order of a map, which differs between ranks, so they pair the wrong calls; loop over the sorted keys", reaches(at, e))}
			f.Note(why.At, "the order comes from here")
			noteEntry(&f, at, e)
			t.Report(f)
			return
		}
	}
}
