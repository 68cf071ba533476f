package model

import (
	"math"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Request is a send, a receive, a collective or a run of an exchange that has started.
type Request struct {
	Call       *calls.Call
	At         *code.Place
	Comm       *Comm
	Since      hunch.Since
	Started    int       // the step of the run
	serial     int       // among the nonblocking ones of its rank
	Batch      int       // requests with no Wait between their starts have the same
	Send, Recv *Buffer   // those that it borrows
	envelope             // of a send or a receive
	Entry      *Entry    // of a collective
	Exchange   *Exchange // of a run
	run        int       // which one it is

	done      bool // it needs nothing more of other ranks
	Cancelled bool
	GivenUp   bool // the program has called Cancel, in time or not
	Tested    bool
	completed bool // the program has waited for it
	status    value.Value

	Lost    bool // replay can't say whether the program still holds it
	Guessed bool // a doubtful guess has led to it
	Refused bool
}

func (q *Request) Lose() { q.Lost = true }

func (q *Request) Obliges() {}

// Unmatched reports whether a send or a receive with a known peer still waits for it.
func (q *Request) Unmatched() bool { return !q.ready() && q.Peer.Kind == value.KindInt }

func (q *Request) ready() bool {
	if q.Entry != nil {
		return q.done || q.Entry.round.full()
	}
	return q.done || q.completed || q.unpaired() != "" || q.Exchange != nil && q.laggard() == nil
}

// launch returns the request of a nonblocking call.
func (t Thread) launch(q *Request) value.Value {
	q.Since, q.Batch, q.serial = t.Now(), t.waits, t.launched
	t.launched++
	t.Pending = append(t.Pending, q)
	for _, o := range q.objects() {
		o.Watchers++
	}
	return value.Handle(t.Frame.Moment(), q)
}

// Borrowed yields each buffer that the request uses, and whether it receives into it.
func (q *Request) Borrowed(yield func(b *Buffer, receives bool) bool) {
	if q.Exchange != nil {
		for _, x := range q.Exchange.Transfers {
			if !yield(x.Memory(), !x.Sending) {
				return
			}
		}
	} else if q.Recv == nil || q.Recv.Idle || yield(q.Recv, true) && (q.Recv.reused == nil || yield(q.Recv.reused, true)) {
		if q.Send != nil && !q.Send.Idle {
			yield(q.Send, false)
		}
	}
}

func (q *Request) objects() (objects []*value.Object) {
	for b := range q.Borrowed {
		if o := b.Object(); o != nil && !slices.Contains(objects, o) {
			objects = append(objects, o)
		}
	}
	return objects
}

// complete ends a request as Wait does, and returns what a typed call receives.
func (t Thread) complete(q *Request) (received value.Value) {
	if q.completed {
		return value.Value{}
	}
	q.completed, t.IdlePolls = true, 0
	if i := slices.Index(t.Pending, q); i >= 0 {
		t.Pending = slices.Delete(t.Pending, i, i+1)
		for _, o := range q.objects() {
			o.Watchers--
		}
	}
	for _, o := range t.observers {
		o.Completed(t, q)
	}
	t.Steps += len(t.Pending) / 2
	t.learnFrom(q)
	switch {
	case q.Entry != nil:
		return t.deliverResult(q.Entry)
	case q.Exchange != nil:
		t.deliverRun(q)
	case q.Recv != nil && !q.Cancelled:
		return t.deliverMessage(q)
	}
	return value.Value{}
}

// waitFor blocks until all of the requests are ready, or any. It returns an error
// if a context ends the wait, which it takes to happen once nothing else can.
func (t Thread) waitFor(c *RuntimeCall, reqs []*Request, any bool) (err value.Value) {
	w := &interp.Wait{Subject: reqs, Ready: func() bool {
		t.Steps += len(reqs) / 2
		if any {
			return slices.ContainsFunc(reqs, (*Request).ready)
		}
		return !slices.ContainsFunc(reqs, func(q *Request) bool { return !q.ready() })
	}}
	w.Patient = !t.ErrorEndsJob(c.Invocation) && slices.ContainsFunc(reqs, func(q *Request) bool { return q.Comm.mayEnd(t) })
	if t.Await(w) || t.Halt != interp.Running {
		return value.Value{}
	}
	for _, q := range reqs {
		if q.Entry != nil && !q.ready() {
			t.EndRun() // ranks have left a collective at different points
		}
		q.withdraw()
	}
	t.Doubt()
	t.Loosen(interrupted)
	return t.MurkyValue().With(value.NonNil)
}

func (t Thread) requestCall(c *RuntimeCall) value.Value {
	t.waits++
	list := c.Args[:1]
	known := true
	if c.Call.Kind == calls.WaitAll || c.Call.Kind == calls.WaitAny {
		if list, known = t.Elements(c.Args[0]); !known {
			t.LoseTrack(c.Args[0])
		}
	}
	var reqs []*Request
	var indices []int
	for i, v := range list {
		v = t.Settle(v)
		q, ok := v.P.(*Request)
		if known = known && (ok || v.IsZero()); ok && !(q.completed && c.Call.Kind == calls.WaitAny) {
			reqs, indices = append(reqs, q), append(indices, i)
		}
	}
	if known {
		t.account(t.Here(), "")
	} else {
		t.account(t.Here(), "replay has lost track of its requests")
		t.loseAliased()
	}
	switch {
	case !known && c.Call.Kind != calls.WaitAll:
		t.forgetRequests(func(q *Request) bool { return q.Lost || slices.Contains(reqs, q) })
		return t.MurkyResults(c.Invocation)
	case !known:
		t.forgetRequests(func(q *Request) bool { return q.Lost })
	case len(reqs) == 0 && c.Call.Kind == calls.WaitAny:
		return value.Tuple(value.Int(calls.Undefined))
	case len(reqs) == 0 && c.Call.Kind == calls.Test:
		return value.Tuple(value.Value{}, value.Bool(true))
	case len(reqs) == 0:
		return value.Value{}
	}
	switch c.Call.Kind {
	case calls.Test:
		return t.test(reqs[0])
	case calls.Cancel:
		t.cancel(reqs[0])
		return value.Value{}
	}
	err := t.waitFor(c, reqs, c.Call.Kind == calls.WaitAny)
	if t.Halt != interp.Running {
		return value.Value{}
	}
	if c.Call.Kind == calls.WaitAny {
		i := t.firstToFinish(reqs)
		t.complete(reqs[i])
		index := value.Int(int64(indices[i])).Because(&value.Origin{What: "which request finishes first", At: t.Here()})
		return value.Tuple(index, reqs[i].status, err)
	}
	for _, q := range reqs {
		if t.complete(q); q.Cancelled && err.IsZero() {
			err = t.canceled()
		}
	}
	if c.Call.Kind == calls.WaitAll {
		return err
	}
	return value.Tuple(reqs[0].status, err)
}

// loseAliased gives up the requests behind unknown pointers, since two of those may lead to the same.
func (t Thread) loseAliased() {
	if len(t.Pending) == 0 {
		return
	}
	w := memory.Walker{Heap: &t.Heap, Limit: math.MaxInt, Visit: func(v value.Value) {
		if q, ok := v.P.(*Request); ok {
			q.Lose()
		}
	}}
	for _, o := range t.Assumed {
		w.Object(o)
	}
}

// firstToFinish returns the index of the request that WaitAny completes. One must be ready.
func (t Thread) firstToFinish(reqs []*Request) int {
	if len(reqs) > 1 && t.Choices[plan.Reversed] != 0 {
		t.Await(&interp.Wait{Ready: reqs[len(reqs)-1].ready, Patient: true})
		for i, q := range slices.Backward(reqs) {
			if q.ready() {
				return i
			}
		}
	} else if len(reqs) > 1 {
		t.Offer(plan.Option{Key: plan.Reversed, Choice: 1, Site: plan.Reversed, Parts: true})
	}
	return slices.IndexFunc(reqs, (*Request).ready)
}

// canceled returns context.Canceled.
func (t Thread) canceled() value.Value {
	return value.Unknown(ident.Text("context.Canceled")).With(value.NonNil)
}

// test says "not yet" at first, as a real one may, and later waits as long as others can make progress.
func (t Thread) test(q *Request) value.Value {
	why := &value.Origin{What: "whether a request has finished yet", At: t.Here(), Polled: true}
	early := !q.Tested && !q.completed && !q.isNull() && !q.Cancelled && !t.Deviates(ident.Mix(t.Frame.Moment(), uint64(t.ID)), 0)
	q.Tested = true
	if early || !t.Await(&interp.Wait{Ready: q.ready, Patient: true}) {
		return value.Tuple(value.Value{}, value.Bool(false).Because(why))
	}
	t.complete(q)
	return value.Tuple(q.status, value.Bool(true).Because(why))
}

func (t Thread) cancel(q *Request) {
	q.GivenUp = true
	if q.Entry == nil && q.Exchange == nil && !t.Await(&interp.Wait{Ready: q.ready, Patient: true}) {
		q.withdraw()
	}
}

// forgetRequests stops following the pending requests that match.
func (t Thread) forgetRequests(match func(*Request) bool) {
	for _, q := range slices.Clone(t.Pending) {
		if !match(q) {
			continue
		}
		q.Lost = true
		if q.ready() {
			t.complete(q)
		} else if q.Recv != nil {
			t.spoil(q.Recv)
		}
	}
}
