package window

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/internal/vclock"
)

// Receive implements [engine.Handler].
func (w *Window) Receive(l *engine.Locked, p *engine.Piece) bool {
	rank, member := w.ranks[p.Peer]
	if !member {
		return false
	}
	from := &w.targets[rank]
	if p.Offset != len(from.inbox) {
		return false
	}
	// Kernels need their operands aligned, which the inbox is and a frame may not be.
	data, act := p.Data, action(p.Tag)
	if p.Offset > 0 || !p.Last || act == actUpdate || act == actFetch {
		if from.inbox = append(from.inbox, data...); !p.Last {
			return true
		}
		data, from.inbox = from.inbox, from.inbox[:0]
	}
	switch act {
	case actReply, actRace:
		return w.takeReply(l, from, act, data)
	case actGranted, actHolders:
		return p.Word < uint64(len(w.targets)) && w.takeNews(l, &w.targets[p.Word], p.Arg, act, data)
	case actLock, actRLock:
		c := claimant{rank, p.Arg, act == actLock}
		w.changeLock(l, w.self(), func(table lockTable) (n news) {
			if table.acquire(c) {
				n.granted = []claimant{c}
			}
			return n
		})
		return true
	case actInsist:
		w.changeLock(l, w.self(), func(table lockTable) news { return table.insist(rank, p.Arg) })
		return true
	}
	clock, data, ok := w.cutClock(data)
	if !ok || act > actUnlock {
		return false
	}
	if act == actFlush || act == actUnlock {
		w.serveFlush(l, from, act == actUnlock, clock)
		return true
	}
	return w.serveAccess(l, from, &p.Heading, clock, data)
}

func (w *Window) self() *target { return &w.targets[w.comm.Rank()] }

// cutClock takes the clock off the front of data, in strict mode.
func (w *Window) cutClock(data []byte) (_ vclock.Clock, rest []byte, ok bool) {
	if w.checker == nil {
		return nil, data, true
	}
	clock := make(vclock.Clock, w.engine.Job().Size())
	n := copy(runs.Bytes(clock), data)
	return clock, data[n:], n == len(runs.Bytes(clock))
}

func (w *Window) serveFlush(l *engine.Locked, from *target, unlocks bool, clock vclock.Clock) {
	w.checker.complete(from, clock)
	if unlocks {
		w.changeLock(l, w.self(), func(table lockTable) news {
			if e := table.entries[from.rank]; e.holds {
				w.checker.noteUnlock(clock, e.exclusive)
			}
			return table.release(from.rank)
		})
	}
	l.Post(from.peer, w.heading(actReply, 0, 0), runs.Bytes(clock))
}

func (w *Window) serveAccess(l *engine.Locked, from *target, h *engine.Heading, clock vclock.Clock, data []byte) bool {
	r := &request{action: action(h.Tag), code: opcode(h.Tag >> 8), method: method(h.Tag >> 16), offset: int(h.Word), n: int(h.Arg), src: data}
	srcWidth, dstWidth := r.widths()
	if r.n < 0 || r.offset < 0 || r.offset > w.self().length-r.n || len(data) != r.n*w.size*srcWidth ||
		int(r.method) >= len(methodNames) || (r.action == actUpdate || r.action == actFetch) && !w.suits(r.code) {
		return false
	}
	if race := w.checker.enter(l, from, r, h.Site, clock); race != "" {
		l.Post(from.peer, w.heading(actRace, 0, 0), []byte(race))
		return true
	}
	known := runs.Bytes(clock)
	answer := make([]byte, len(known)+r.n*w.size*dstWidth)
	if dstWidth > 0 {
		r.dst = answer[len(known):]
	}
	if w.apply(r, w.own) != nil {
		return true // the job is over
	}
	if copy(answer, runs.Bytes(w.checker.applied(r, clock))); h.Tag&wantsReply != 0 {
		l.PostFrom(from.peer, w.heading(actReply, 0, 0), len(answer), owned(answer), nil)
	}
	return true
}

// An owned is data that its post may keep.
type owned []byte

func (o owned) Piece(offset, n int) []byte { return o[offset : offset+n] }
func (owned) Sent(*engine.Locked)          {}

func (w *Window) takeReply(l *engine.Locked, from *target, act action, data []byte) bool {
	if len(from.replies) == 0 {
		return false
	}
	r := from.replies[0]
	from.replies[0], from.replies = reply{}, from.replies[1:]
	var err error
	if act == actRace {
		err = fmt.Errorf("%w: %s", errs.ErrRace, data)
	} else if !w.learn(l, &data) || len(r.dst) > 0 && len(r.dst) != len(data) {
		return false
	} else {
		copy(r.dst, data)
	}
	if r.waiter != nil {
		l.Finish(r.waiter, err)
	}
	return true
}

// learn takes the clock off the front of *data, and reports whether that had one if it should.
func (w *Window) learn(l *engine.Locked, data *[]byte) bool {
	clock, rest, ok := w.cutClock(*data)
	if *data = rest; ok && clock != nil {
		l.Learn(clock)
	}
	return ok
}

// takeNews takes what is said of t's lock, unless the attempt with that ticket is over.
func (w *Window) takeNews(l *engine.Locked, t *target, ticket int32, act action, data []byte) bool {
	const versionSize, rankSize = 8, 4
	switch {
	case ticket != t.ticket:
	case act == actGranted:
		if t.granted = true; t.waiter != nil {
			l.Finish(t.waiter, nil)
		}
		return w.learn(l, &data)
	case len(data) < versionSize || len(data)%rankSize != 0:
		return false
	case binary.NativeEndian.Uint64(data) > t.version:
		t.version, t.holders = binary.NativeEndian.Uint64(data), nil
		for b := range slices.Chunk(data[versionSize:], rankSize) {
			rank := binary.NativeEndian.Uint32(b)
			if rank >= uint32(len(w.targets)) {
				return false
			}
			t.holders = append(t.holders, w.targets[rank].peer)
		}
	}
	return true
}
