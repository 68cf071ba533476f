package comm

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// finalContext carries Finalize's barrier, which must work whatever became of the world's collectives.
const finalContext = engine.MaxContext

// Finalize is mpi.Env.Finalize.
func (e *Env) Finalize() error {
	call := e.World().Enter("Finalize")
	if call.comm == nil {
		return call.Exit(fmt.Errorf("%w: the Env did not come from Init", errs.ErrArgument))
	}
	err := call.Exit(e.finish(&call))
	if !errors.Is(err, errs.ErrClosed) {
		err = cmp.Or(err, e.world.Fail(call.origin, e.close(e.engine.Err() == nil)))
	}
	return err
}

// finish waits for all ranks to finish, and returns what is wrong with how this one did.
func (e *Env) finish(finalize *Call) error {
	call := finalize.Origin()
	if !e.finalized.CompareAndSwap(nil, &call) {
		return e.Usable()
	}
	if h := e.hooks; h != nil && h.Collective != nil {
		h.Collective(finalize.span, hooks.Collective{Context: finalContext})
	}
	// Collectives that other ranks call while this one finalizes are a mismatch.
	mismatch := e.world.group.Meet(call)
	e.recorder.Finish(finalize.span)
	err := e.quiesce(call)
	lost := e.resources.abandon()
	if err != nil {
		return cmp.Or(mismatch, err)
	}
	return errors.Join(mismatch, e.leftovers(e.engine.Snapshot(), lost))
}

// quiesce returns when every message that was started before any rank's Finalize has arrived.
func (e *Env) quiesce(call site.Call) error {
	err := e.engine.Flush(call)
	rank, size := e.job.Rank(), e.job.Size()
	for distance := 1; distance < size && err == nil; distance *= 2 {
		var send, recv engine.Op
		send.Params = engine.Params{Kind: engine.Send, Class: engine.Collective, Context: finalContext, Call: call}
		recv.Params = send.Params
		send.Peer, recv.Peer, recv.Kind = (rank+distance)%size, (rank-distance+size)%size, engine.Recv
		e.engine.Do(&send, &recv)
		err = cmp.Or(send.Err, recv.Err)
	}
	return err
}

// close releases everything. Unless orderly, the launcher and the peers see the rank as failed.
func (e *Env) close(orderly bool) error {
	e.watcher.Stop()
	e.recorder.Close()
	err := e.engine.Close(orderly)
	if orderly && err == nil {
		err = e.job.Finalize()
	}
	return err
}

// leftovers lists what is lost, and the requests and messages in s, with those of one line and peer counted together.
func (e *Env) leftovers(s engine.Snapshot, lost []string) error {
	type leftover struct {
		call      site.Call // with no name for a message
		kind      engine.Kind
		peer, tag int
		context   uint64
	}
	const unjoined = ^engine.Kind(0) // a broadcast that the root has run ahead with
	var order []leftover
	count := map[leftover]int{}
	add := func(l leftover) {
		key := l
		key.tag, key.context = 0, 0
		if count[key]++; count[key] == 1 {
			order = append(order, l)
		}
	}
	for _, op := range s.Ops {
		if op.Class.Traits().Visible || op.Kind == engine.Task || op.Kind == engine.Await {
			add(leftover{op.Call, op.Kind, op.Peer, op.Tag, op.Context})
		}
	}
	for _, m := range s.Messages {
		if at, ok := e.collectives.Unjoined(&m); ok {
			add(leftover{call: site.Call{Site: at}, kind: unjoined})
		} else if m.Class.Traits().Visible {
			add(leftover{site.Call{Site: m.Site}, 0, m.Peer, m.Tag, m.Context})
		}
	}
	if len(order)+len(lost) == 0 {
		return nil
	}
	const shown = 10
	var list strings.Builder
	for _, text := range lost {
		list.WriteString("\n  " + text)
	}
	for _, l := range order[:min(len(order), shown)] {
		switch l.kind {
		case 0:
			fmt.Fprintf(&list, "\n  a message from %s, sent at %v, was never received", e.envelope(l.context, l.peer, l.tag), l.call.Site)
		case unjoined:
			fmt.Fprintf(&list, "\n  this rank never took part in the root's broadcast at %v", l.call.Site)
		case engine.Task, engine.Await:
			fmt.Fprintf(&list, "\n  the request of %v was never completed with Wait or Test", l.call)
		case engine.Send:
			fmt.Fprintf(&list, "\n  the request of %v, to %s, was never completed with Wait or Test", l.call, e.envelope(l.context, l.peer, l.tag))
		default:
			fmt.Fprintf(&list, "\n  the request of %v, from %s, was never completed with Wait or Test", l.call, e.envelope(l.context, l.peer, l.tag))
		}
		if l.tag, l.context = 0, 0; count[l] > 1 {
			fmt.Fprintf(&list, " (and %d more like it)", count[l]-1)
		}
	}
	if len(order) > shown {
		fmt.Fprintf(&list, "\n  and those of %d other lines or peers", len(order)-shown)
	}
	return leftoverError(list.String())
}

// A leftoverError is an errs.ErrMismatch that has nothing to do with collectives.
type leftoverError string

func (e leftoverError) Error() string { return "mpi: work was left unfinished:" + string(e) }
func (leftoverError) Unwrap() error   { return errs.ErrMismatch }

// envelope describes a peer of the job and a tag, either of which may be a wildcard.
func (e *Env) envelope(context uint64, peer, tag int) string {
	who, what := fmt.Sprint("rank ", peer), fmt.Sprint("tag ", tag)
	if peer == AnySource {
		who = "any rank"
	}
	if tag == AnyTag {
		what = "any tag"
	}
	switch field, keyed := e.watcher.Field(context, tag); {
	case keyed:
		return who + " as " + field + " with " + strings.Replace(what, "tag", "key", 1)
	case field != "":
		return who + " as " + field
	}
	return who + " with " + what
}
