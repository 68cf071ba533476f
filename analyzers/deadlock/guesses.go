package deadlock

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/reach"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Ranks that guess about their own data may contradict each other, and then hang for no fault
// of the program's. These are the cases in which a hang counts even so.

func (c *check) countsDespiteGuesses(chain []*model.Request) bool {
	if slices.ContainsFunc(chain, guessesForPeer) {
		return false
	}
	return lacksEmptyMessage(chain) || countsOnAll(chain[0]) || !slices.ContainsFunc(chain, (*model.Request).FromAny) && c.followsFromOneGuess(chain[0])
}

func (c *check) followsFromOneGuess(q *model.Request) bool {
	j := q.Comm.Owner.Job
	return sendsToItself(q) || j.Replay.OneLeftEarly() || choseOwnStep(j) || awaitsVerdict(q) || c.wasLeftAlone(q)
}

// wasLeftAlone reports whether q belongs to a step with several peers, which one rank has skipped or left on its
// own data. The ranks' other guesses are not to blame, since the run without that one has not hung.
func (c *check) wasLeftAlone(q *model.Request) bool {
	r := q.Comm.Owner.Replay
	h, severalPeers := r.Parting()
	if h == nil || c.hung[r.Parent] || !decides(h.At, q.At) {
		return false
	}
	if inner := q.Since.Under; inner != nil && inner.Site != h.Site && decides(inner.At, q.At) && !decides(inner.At, h.At) {
		return false // it may be the peer's test for the same thing
	}
	r.WantsMore = !severalPeers
	return severalPeers
}

// decides reports whether a call lies in the blocks that a branch decides about.
func decides(branch, call *code.Place) bool {
	for ; call != nil && branch.IsBranch(); call = call.Caller {
		if fn := branch.Func; call.Func == fn && fn.FirstDecidedBy(branch.Block) <= call.Block && call.Block < fn.Blocks[branch.Block].Join {
			return true
		}
	}
	return false
}

// lacksEmptyMessage reports whether a rank waits, whatever the data, for a message that its
// peer sends only if it has something to send. Where both sides test for that, both have guessed.
func lacksEmptyMessage(chain []*model.Request) bool {
	q := chain[0]
	return !q.Sending && !q.FromAny() && q.Exchange == nil && q.Comm.Owner.Replay.OnlyEmptiness() &&
		!slices.ContainsFunc(chain, func(q *model.Request) bool { return q.Guessed })
}

// countsOnAll reports whether a rank waits, whatever the data, for one more message from any rank,
// after a sender has left out one that was empty.
func countsOnAll(q *model.Request) bool {
	r := q.Comm.Owner.Replay
	if !q.FromAny() || q.Guessed || r.First == nil || !r.First.Empty || r.First.Loop || r.First.At.Func != q.At.Func || !r.OnlyEmptiness() {
		return false
	}
	loop := &q.At.Func.Loops[q.At.Func.Blocks[q.At.Block].Loop]
	return loop.Counter != nil && !slices.ContainsFunc(q.Comm.Owner.Proc.Hunches, func(h *hunch.Hunch) bool { return h.Loop && h.At.Loop() == loop })
}

// guessesForPeer reports whether, in q's function, one rank alone has guessed about what all ranks know.
// It may be working out just what its peer tests in its own data.
func guessesForPeer(q *model.Request) bool {
	return q.Entry == nil && slices.ContainsFunc(q.Comm.Owner.Replay.Procs, func(k *interp.Process) bool {
		return slices.ContainsFunc(k.Hunches, func(h *hunch.Hunch) bool {
			return h.Why == nil && !h.Loop && h.Fact.Ranks == 1<<k.ID && h.At.Func == q.At.Func
		})
	})
}

// choseOwnStep reports whether all that keeps messages from being paired is that each rank has
// judged from all its own data what a step of a loop with collectives is to do.
func choseOwnStep(j *model.Job) bool {
	own := j.Replay.OwnGuesses()
	if own == nil || !own[0].Vague || own[0].Loop || own[0].Empty && own[0].At.Func.Blocks[own[0].At.Block].Comparison() != nil {
		return false
	}
	fn, loop := own[0].At.Func, own[0].At.Loop()
	return loop != &fn.Loops[0] && j.Reaches(fn, fn.Blocks[loop.Header:loop.End+1])&reach.Collectives != 0
}

// awaitsVerdict reports whether a rank waits, whatever its own data, for a message that its peer sends only if a test of floats says so.
func awaitsVerdict(q *model.Request) bool {
	r := q.Comm.Owner.Replay
	own := r.OwnGuesses()
	if own == nil || r.First == nil || q.Sending || q.Guessed || q.Exchange != nil || own[0].At.Func != q.At.Func {
		return false
	}
	return !slices.ContainsFunc(own, func(h *hunch.Hunch) bool { return !h.OnFloats || h.Loop || h.Fact.Ranks == 1<<q.Comm.Owner.Proc.ID })
}

// sendsToItself reports whether a rank is sure to block in a send to itself, which no other rank's guess can help.
func sendsToItself(q *model.Request) bool {
	k := q.Comm.Owner
	t, _ := k.Blocker()
	if !q.Sending || q.Awaited() != q.Comm.Member || q.Call.Nonblocking || q.Call.Has(calls.Source) || q.Peer.Is(value.Guessed) || !k.Replay.Whole || !t.Alone() || len(k.Pending) > 0 {
		return false
	}
	return t.SureBut(hunch.Since{}, func(h *hunch.Hunch) bool {
		return t.HasPassed(h) || h.Loop && !h.Murky || h.At.Frame != q.At.Frame && h.Why == nil && !h.Murky
	})
}
