package engine

import "time"

// This file lets a caller take one operation after another from a long list as they complete,
// without going through the list each time.

// A readyQueue holds the places of the marked operations that are complete, in the order in which they were.
type readyQueue struct {
	ready  []int
	marked int // the operations that are marked and not yet complete
}

// Mark makes [Locked.Ready] tell the place of each operation once it is complete.
// It forgets the complete ones of other lists.
func (l *Locked) Mark(ops []*Op, places []int) {
	e := (*Engine)(l)
	e.ready = nil
	for i, op := range ops {
		if op.state == done {
			e.ready = append(e.ready, places[i])
			continue
		}
		if op.mark == 0 {
			e.marked++
		}
		op.mark = places[i] + 1
	}
}

func (q *readyQueue) noteComplete(op *Op) {
	q.ready, op.mark = append(q.ready, op.mark-1), 0
	q.marked--
}

// Ready returns the place of a marked operation that has completed, after polling for at most patience.
func (l *Locked) Ready(patience time.Duration) (place int, ok bool) {
	e := (*Engine)(l)
	for deadline := now() + patience; len(e.ready) == 0 && e.marked > 0 && now() < deadline; {
		e.poll()
		e.giveWay()
		e.afterPoll(len(e.ready) > 0)
	}
	if len(e.ready) == 0 {
		return 0, false
	}
	first := e.ready[0]
	e.ready = e.ready[1:]
	return first, true
}

// TestAny is [Locked.WaitAny], but returns -1 at once if no operation is complete.
func (l *Locked) TestAny(ops ...*Op) int {
	e := (*Engine)(l)
	i := firstDone(ops)
	if i >= 0 {
		e.retire(ops[i])
	}
	return i
}
