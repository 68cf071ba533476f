package model

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/reach"
)

// Report enters a fault that this job has shown.
func (j *Job) Report(f finding.Fault) {
	r := j.Replay
	switch f.Size, f.Traced = r.Size, r.Tracing; {
	case j.Ledger.Refine(f):
	case r.Odd && !j.Ledger.Checks[f.Check].AnySetting:
		j.Excused = true
	case j.Ledger.Checks[f.Check].NeedsCaller && j.presumesCaller():
	case f.AnySize && !r.Whole:
		j.Ledger.EnterTentatively(f)
	case r.Chosen() && !f.Plain && !j.Ledger.Checks[f.Check].AnySetting:
		j.Doubtful = append(j.Doubtful, f)
	default:
		j.Ledger.Enter(f)
	}
}

// presumesCaller reports whether the job may have called a library as nobody would, which leaves its faults for the real callers to show.
// Two guesses about the arguments may contradict each other. Where all callers are sure to be replayed, even one is not worth the risk.
func (j *Job) presumesCaller() bool {
	if r := j.Replay; r.Private {
		return r.GuessesAboutCaller(true) > 0
	}
	return j.Replay.GuessesAboutCaller(false) > 1
}

// A provisional fault is reported when its job ends, unless it follows from another.
type provisional struct {
	finding.Fault
	unlessAborted bool
}

// Hold reports a fault when the job ends, unless a mismatch or another check's held fault comes first.
func (j *Job) Hold(f finding.Fault) { j.held = append(j.held, provisional{Fault: f}) }

// HoldUnlessAborted is hold for a fault that does no harm if the job fails anyway.
func (j *Job) HoldUnlessAborted(f finding.Fault) { j.held = append(j.held, provisional{f, true}) }

// conclude reports what the job has held back.
func (j *Job) conclude() {
	r := j.Replay
	explains := func(o Observer) bool { return o.Mismatched(j.Mismatch) }
	if r.Again || j.Mismatch != nil && (!r.Tracing || slices.ContainsFunc(j.observers, explains) || !r.Hung) {
		return
	}
	for _, o := range j.observers {
		o.Ended(j)
	}
	j.reportHeld()
}

func (j *Job) reportHeld() {
	r := j.Replay
	for _, p := range j.held {
		if p.Check == j.held[0].Check && !(p.unlessAborted && r.Aborted) && !j.mayBeOneSided(p) {
			j.Report(p.Fault)
		}
	}
	j.held = nil
}

// IsOneSide reports whether the job's entry is a library's client or server, which not all ranks call: it has
// hung in a message, and either only sends or only receives.
func (j *Job) IsOneSide() bool { return !j.Replay.Whole && j.hungInMessage && j.sent != j.asked }

// mayBeOneSided reports whether the fault might go away if the entry were one
// side of an exchange, which only some ranks call.
func (j *Job) mayBeOneSided(p provisional) bool {
	if j.Replay.Whole || !p.AnySize || j.sent && j.asked {
		return false
	}
	ranks := 0
	for _, other := range j.held {
		if other.At.Site == p.At.Site {
			ranks++
		}
	}
	return j.Ledger.Checks[p.Check].Pairs || ranks < len(j.Ranks)
}

// Clears reports whether the job has checked the calls of a fault that another has shown, and has ended without it.
func (j *Job) Clears(f finding.Fault, shown *Job) bool {
	r, calls := j.Replay, f.Keys
	if _, isCall := shown.checked[f.At.Stack()]; isCall {
		calls = []*code.Place{f.At}
	}
	if j.Ledger.Checks[f.Check].Pairs && r.GuessedOwnWay(f.At) || j.unmeasured[f.At.Stack()] && !shown.unmeasured[f.At.Stack()] {
		return false
	}
	return !r.Aborted && !r.GaveUp && j.Mismatch == nil && r.FollowedPlan() &&
		!slices.ContainsFunc(j.Doubtful, func(other finding.Fault) bool { return other.Check == f.Check }) &&
		slices.ContainsFunc(calls, func(at *code.Place) bool { return j.checked[at.Stack()] })
}

// SureOf is [interp.Thread.Sure] for something that only certain calls can change. A guess that the thread
// has left behind, and neither of whose ways leads to one of them, does not count. Nor does the length of such a loop in a library, after another loop.
func (t Thread) SureOf(since hunch.Since, changers reach.Kinds) bool {
	return t.Sure(since) || t.SureBut(since, func(h *hunch.Hunch) bool {
		return (t.HasPassed(h) || !t.Whole && h.Loop && !h.Murky && (since.Under == nil || since.Under.Loop)) && t.Decides(h.At)&changers == 0
	})
}
