package replay

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
)

// A request is a send, a receive or a collective that has started.
type request struct {
	call       *calls.Call
	at         *place
	comm       *comm
	since      since
	started    int     // the step of the run
	batch      int     // requests with no Wait between their starts have the same
	send, recv *buffer // those that it borrows
	envelope           // of a send or a receive
	entry      *entry  // of a collective

	done      bool // it needs nothing more of other ranks
	cancelled bool
	tested    bool
	completed bool // the program has waited for it
	status    value

	lost    bool // replay can't say whether the program still holds it
	dropped bool // the program is sure not to hold it
	blamed  bool
}

func (q *request) ready() bool {
	if q.entry != nil {
		return q.done || q.entry.round.full()
	}
	return q.done || q.comm.owner.loose
}

// launch returns the request of a nonblocking call.
func (t *thread) launch(q *request) value {
	q.since, q.batch = t.now(), t.waits
	t.pending = append(t.pending, q)
	for _, o := range q.objects() {
		o.flights = append(o.flights, q)
	}
	return handle(t.frame.moment(), q)
}

func (q *request) objects() (objects []*object) {
	for _, b := range [...]*buffer{q.send, q.recv} {
		if b != nil && !b.idle && b.object() != nil {
			objects = append(objects, b.object())
		}
	}
	return objects
}

// complete ends a request as Wait does, and returns what a typed call receives.
func (t *thread) complete(q *request) (received value) {
	if q.completed {
		return value{}
	}
	if q.completed = true; q.call.Nonblocking {
		t.awaited[q.at.site] = true
	}
	t.idlePolls = 0
	isThis := func(other *request) bool { return other == q }
	t.pending = slices.DeleteFunc(t.pending, isThis)
	for _, o := range q.objects() {
		o.flights = slices.DeleteFunc(o.flights, isThis)
	}
	t.steps += len(t.pending) / 2
	switch {
	case q.entry != nil:
		return t.deliverResult(q.entry)
	case q.recv != nil && !q.cancelled:
		return t.deliverMessage(q)
	}
	return value{}
}

// waitFor blocks until all of the requests are ready, or any. It returns an error
// if a context ends the wait, which it takes to happen once nothing else can.
func (t *thread) waitFor(c *invocation, reqs []*request, any bool) (err value) {
	w := &wait{requests: reqs, ready: func() bool {
		t.steps += len(reqs) / 2
		if any {
			return slices.ContainsFunc(reqs, (*request).ready)
		}
		return !slices.ContainsFunc(reqs, func(q *request) bool { return !q.ready() })
	}}
	w.patient = !t.errorEndsJob(c) && slices.ContainsFunc(reqs, func(q *request) bool { return q.comm.cancellable })
	if t.await(w) || t.halt != running {
		return value{}
	}
	for _, q := range reqs {
		if q.entry != nil && !q.ready() {
			t.endRun() // ranks have left a collective at different points
		}
		q.withdraw()
	}
	t.doubt()
	t.loosen()
	return t.murkyValue().with(nonNil)
}

func (t *thread) requestCall(c *invocation) value {
	t.waits++
	list := c.args[:1]
	known := true
	if c.call.Kind == calls.WaitAll || c.call.Kind == calls.WaitAny {
		if list, known = t.elements(c.args[0]); !known {
			t.loseTrack(c.args[0])
		}
	}
	var reqs []*request
	var indices []int
	for i, v := range list {
		v = t.settle(v)
		q, ok := v.p.(*request)
		if known = known && (ok || v.isZero()); ok && !(q.completed && c.call.Kind == calls.WaitAny) {
			reqs, indices = append(reqs, q), append(indices, i)
		}
	}
	switch {
	case !known && c.call.Kind != calls.WaitAll:
		t.forgetRequests(func(q *request) bool { return q.lost || slices.Contains(reqs, q) })
		return t.murkyResults(c)
	case !known:
		t.forgetRequests(func(q *request) bool { return q.lost })
	case len(reqs) == 0 && c.call.Kind == calls.WaitAny:
		return tuple(integer(calls.Undefined))
	case len(reqs) == 0 && c.call.Kind == calls.Test:
		return tuple(value{}, boolean(true))
	case len(reqs) == 0:
		return value{}
	}
	switch c.call.Kind {
	case calls.Test:
		return t.test(reqs[0])
	case calls.Cancel:
		t.cancel(reqs[0])
		return value{}
	}
	err := t.waitFor(c, reqs, c.call.Kind == calls.WaitAny)
	if t.halt != running {
		return value{}
	}
	if c.call.Kind == calls.WaitAny {
		i := slices.IndexFunc(reqs, (*request).ready)
		t.complete(reqs[i])
		index := integer(int64(indices[i])).because(&origin{what: "which request finishes first", at: t.here()})
		return tuple(index, reqs[i].status, err)
	}
	for _, q := range reqs {
		if t.complete(q); q.cancelled && err.isZero() {
			err = t.canceled()
		}
	}
	if c.call.Kind == calls.WaitAll {
		return err
	}
	return tuple(reqs[0].status, err)
}

// canceled returns context.Canceled.
func (t *thread) canceled() value { return unknown(hashText("context.Canceled")).with(nonNil) }

// test says "not yet" at first, as a real one may, and later waits as long as others can make progress.
func (t *thread) test(q *request) value {
	why := &origin{what: "whether a request has finished yet", at: t.here()}
	early := !q.tested && !q.completed && !q.isNull() && !q.cancelled && !t.deviates(mix(t.frame.moment(), uint64(t.id)), 0)
	q.tested = true
	if early || !t.await(&wait{ready: q.ready, patient: true}) {
		return tuple(value{}, boolean(false).because(why))
	}
	t.complete(q)
	return tuple(q.status, boolean(true).because(why))
}

func (t *thread) cancel(q *request) {
	if q.entry == nil && !t.await(&wait{ready: q.ready, patient: true}) {
		q.withdraw()
	}
}

// forgetRequests stops following the pending requests that match.
func (t *thread) forgetRequests(match func(*request) bool) {
	for _, q := range slices.Clone(t.pending) {
		if !match(q) {
			continue
		}
		q.lost = true
		if q.ready() {
			t.complete(q)
		} else if q.recv != nil {
			t.spoil(q.recv)
		}
	}
}
