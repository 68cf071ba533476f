package replay

import "fmt"

type orderKey struct {
	trip  int
	group *group
}

// checkMapOrder reports collectives that differ from one trip to the next of a
// loop over a map. Replay takes the same order on all ranks; Go does not.
func (t *thread) checkMapOrder(e *entry) {
	why := t.steered
	if !why.ordering() {
		why = nil
	}
	var sum value
	for _, v := range append(e.args[:len(e.args):len(e.args)], e.data.elems) {
		anyPart(v, func(v value) bool {
			if v.why.ordering() {
				why, sum = v.why, t.digest(sum.hash(), v)
			}
			return false
		})
	}
	if why == nil {
		return
	}
	l := why.order
	if l.ordered == nil {
		l.ordered = map[orderKey][]uint64{}
	}
	key := orderKey{trip: l.trips}
	if e.call.Nonblocking { // those on different communicators may start in any order
		key.group = e.comm.group
	}
	trip := append(l.ordered[key], mix(e.at.stack(), sum.hash()))
	l.ordered[key] = trip
	for earlier := l.trips - 1; earlier >= max(0, l.trips-2); earlier-- {
		if other := l.ordered[orderKey{earlier, key.group}]; len(other) >= len(trip) && other[len(trip)-1] != trip[len(trip)-1] {
			at := commonCaller(e.at, why.at)
			f := fault{check: Collective, at: at, keys: []*place{at, why.at}, message: fmt.Sprintf(
				"%s in the order of a map, which differs between ranks, so they pair the wrong calls; loop over the sorted keys", reaches(at, e))}
			f.note(why.at, "the order comes from here")
			f.noteEntry(at, e)
			t.report(f)
			return
		}
	}
}
