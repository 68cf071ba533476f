package window

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/claim"
	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A loan holds the buffers of a request until it is complete.
type loan struct {
	call   site.Call
	claims [2]claim.Claim // of src and dst
	// Strict mode fills dst as late as it may, so that a program that reads it early fails its tests.
	dst, before, staged []byte
}

// borrow claims the buffers of r, and may redirect its dst. It returns nil if there is nothing to hold.
func (w *Window) borrow(l *engine.Locked, call *comm.Call, t *target, r *request) (*loan, error) {
	if w.checker == nil && r.dst == nil {
		return nil, nil // posting copies src
	}
	n := &loan{call: call.Origin()}
	n.claims[0] = claim.Claim{Memory: runs.Of(r.src), Call: &n.call}
	n.claims[1] = claim.Claim{Memory: runs.Of(r.dst), Write: true, Call: &n.call}
	if err := l.Claims().TakeAll(n.claims[:]); err != nil || w.checker == nil {
		return n, err
	}
	if race := w.checker.enterBuffers(l, t, r, n.call.Site); race != nil {
		l.Claims().ReleaseAll(n.claims[:])
		return nil, race
	}
	n.dst, n.before, n.staged = r.dst, slices.Clone(r.dst), slices.Clone(r.dst)
	r.dst = n.staged
	return n, nil
}

// keep holds a loan until the next flush of t, unless its request has failed with err.
func (w *Window) keep(t *target, n *loan, err error) {
	l := w.engine.Lock()
	defer l.Unlock()
	if err != nil {
		w.giveBack(l, []*loan{n}, false)
	} else {
		t.loans = append(t.loans, n)
	}
}

func (t *target) takeLoans() (loans []*loan) {
	loans, t.loans = t.loans, nil
	return loans
}

// giveBack ends loans, and says if the program has touched one too early.
func (w *Window) giveBack(l *engine.Locked, loans []*loan, complete bool) (err error) {
	for _, n := range loans {
		if l.Claims().ReleaseAll(n.claims[:]) != nil || !bytes.Equal(n.dst, n.before) {
			err = cmp.Or(err, fmt.Errorf("%w: the buffer of %v changed while it was in flight; leave it alone until a Flush, Unlock or Fence",
				errs.ErrBuffer, n.call))
		}
		if complete {
			copy(n.dst, n.staged)
			w.checker.noteWritten(n.dst)
		}
	}
	return err
}
