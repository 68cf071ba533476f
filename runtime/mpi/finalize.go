package mpi

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/mpivet/mpivet/runtime/internal/engine"
)

// finalContext carries Finalize's barrier, which must work whatever became of the world's collectives.
const finalContext = 1 << 62

// Finalize waits until all ranks have called it, and leaves the job. It frees the communicators
// that are left. If requests were not completed or messages not received, it returns an error that
// wraps [ErrMismatch] and lists them. If the job has failed, it returns that error at once.
func (e *Env) Finalize() error {
	world := e.World()
	call := world.call("Finalize")
	if world == nil {
		return world.fail(call, fmt.Errorf("%w: the Env did not come from Init", ErrArgument))
	}
	err := e.finish(call)
	if !errors.Is(err, ErrClosed) {
		err = cmp.Or(err, e.close(e.engine.Err() == nil))
	}
	return world.fail(call, err)
}

// finish waits for all ranks to finish, and returns what is wrong with how this one did.
func (e *Env) finish(call engine.Call) error {
	if !e.finalized.CompareAndSwap(nil, &call) {
		return e.usable()
	}
	mismatch := e.world.finishCollectives(call)
	if err := e.quiesce(call); err != nil {
		return cmp.Or(mismatch, err)
	}
	return errors.Join(mismatch, leftovers(e.engine.Snapshot()))
}

// quiesce returns when every message that was started before any rank's Finalize has arrived.
func (e *Env) quiesce(call engine.Call) error {
	err := e.engine.Flush(call)
	rank, size := e.job.Rank(), e.job.Size()
	for distance := 1; distance < size && err == nil; distance *= 2 {
		var send, recv engine.Op
		send.Params = engine.Params{Kind: engine.Send, Collective: true, Context: finalContext, Call: call}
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
	err := e.engine.Close(orderly)
	if orderly && err == nil {
		err = e.job.Finalize()
	}
	return err
}

// leftovers lists the requests and messages in s, with those of one line and peer counted together.
func leftovers(s engine.Snapshot) error {
	type leftover struct {
		call      engine.Call // with no name for a message
		kind      engine.Kind
		peer, tag int
	}
	var order []leftover
	count := map[leftover]int{}
	add := func(l leftover) {
		key := l
		key.tag = 0
		if count[key]++; count[key] == 1 {
			order = append(order, l)
		}
	}
	for _, op := range s.Ops {
		if !op.Collective || op.Kind == engine.Task {
			add(leftover{op.Call, op.Kind, op.Peer, op.Tag})
		}
	}
	for _, m := range s.Messages {
		if !m.Collective {
			add(leftover{engine.Call{Site: m.Site}, 0, m.Peer, m.Tag})
		}
	}
	if len(order) == 0 {
		return nil
	}
	const shown = 10
	var list strings.Builder
	for _, l := range order[:min(len(order), shown)] {
		switch l.kind {
		case 0:
			fmt.Fprintf(&list, "\n  a message from %s, sent at %v, was never received", envelope(l.peer, l.tag), l.call.Site)
		case engine.Task:
			fmt.Fprintf(&list, "\n  the request of %v was never completed with Wait or Test", l.call)
		case engine.Send:
			fmt.Fprintf(&list, "\n  the request of %v, to %s, was never completed with Wait or Test", l.call, envelope(l.peer, l.tag))
		default:
			fmt.Fprintf(&list, "\n  the request of %v, from %s, was never completed with Wait or Test", l.call, envelope(l.peer, l.tag))
		}
		if l.tag = 0; count[l] > 1 {
			fmt.Fprintf(&list, " (and %d more like it)", count[l]-1)
		}
	}
	if len(order) > shown {
		fmt.Fprintf(&list, "\n  and those of %d other lines or peers", len(order)-shown)
	}
	return leftoverError(list.String())
}

// A leftoverError is an ErrMismatch that has nothing to do with collectives.
type leftoverError string

func (e leftoverError) Error() string { return "mpi: work was left unfinished:" + string(e) }
func (leftoverError) Unwrap() error   { return ErrMismatch }

// envelope describes a peer of the job and a tag, either of which may be a wildcard.
func envelope(peer, tag int) string {
	who, what := fmt.Sprint("rank ", peer), fmt.Sprint("tag ", tag)
	if peer == AnySource {
		who = "any rank"
	}
	if tag == AnyTag {
		what = "any tag"
	}
	return who + " with " + what
}
