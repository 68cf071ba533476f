package lifecycle

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/reach"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// check follows communicators, jobs and allocated memory to their ends.
type check struct {
	model.Deaf
	returns   map[*model.Rank]*code.Place // the last of each, in a traced job
	made      map[birthplace][]*model.Member
	files     files
	exchanges exchanges
}

const nothingFrees = "nothing frees it"

// A birthplace is a call in a loop, on one rank.
type birthplace struct {
	rank  *model.Rank
	stack uint64
}

func newCheck() model.Observer {
	return &check{files: files{settled: map[uint64]bool{}}, exchanges: exchanges{ended: map[uint64]bool{}}}
}

func (c *check) Started(*model.Job) {
	c.made, c.returns = map[birthplace][]*model.Member{}, map[*model.Rank]*code.Place{}
	c.files.created, c.files.leaked = map[*model.Rank][]file{}, nil
}

func (c *check) Ended(j *model.Job) { c.files.end(j) }

func (c *check) Leaving(t model.Thread, held map[memory.Resource]bool) {
	c.files.leave(t, held)
	c.exchanges.leave(t, held)
}

func (c *check) Explored(entry *code.Func, wholly bool) {
	c.files.conclude(entry, wholly)
	c.exchanges.conclude()
}

func (c *check) Refused(t model.Thread, r model.Refusal) {
	f := finding.Fault{Check: name, At: r.At, Keys: []*code.Place{r.At}}
	switch r.Reason {
	case model.Closed:
		reportClosed(t, r)
		return
	case model.ExchangeFreed:
		reportFreedExchange(t, r)
		return
	case model.NilComm:
		why := r.Value.Why
		if why == nil || why.What != model.LeftOut || !t.Certain() || r.Expected() {
			return
		}
		if !t.Whole && why.At.Entry() != r.At.Entry() {
			return // the method may be meant for the ranks that its constructor has given one
		}
		f.Keys = []*code.Place{why.At}
		f.Message = fmt.Sprintf("%s is called on a communicator that is nil on the ranks that passed Undefined to Split; "+
			"test it for nil first", r.Call.Name)
		f.Note(why.At, "Split returns nil here")
	case model.FreedTwice:
		f.Keys = append(f.Keys, r.End.At)
		f.Message = fmt.Sprintf("this memory was already freed at %s, so Free panics; free it once", r.End.At)
		f.Note(r.End.At, "it is first freed here")
	case model.ForeignMemory:
		f.Message = "this memory did not come from mpi.Alloc, so Free panics; leave it to the garbage collector"
	default:
		return
	}
	t.Report(f)
}

func reportClosed(t model.Thread, r model.Refusal) {
	if !t.SureOf(r.End.Since, reach.Creations) || t.Unsynced || r.Expected() || r.Comm.Cancellable && t.Spawn != nil && r.End.Step > t.Born {
		return
	}
	by, advice := "Free", "free the communicator after its last use"
	if r.End != r.Comm.Freed {
		by, advice = "Finalize", "finalize after the last call"
	} else if r.End.By != nil {
		by, advice = r.End.By.Name, "close the file after its last use"
	}
	if r.End.At.Deferred() && r.At.Deferred() {
		advice = "deferred calls run last to first, so defer " + by + " before it"
	}
	early := r.End.At
	for early.Caller != nil && !early.IsDefer && early.Frame != code.CommonCaller(r.End.At, r.At).Frame {
		early = early.Caller
	}
	f := finding.Fault{Check: name, At: r.At, Keys: []*code.Place{r.End.At, early}, Message: fmt.Sprintf(
		"%s is called after %s at %s, so it fails with ErrClosed; %s", r.Call.Name, by, r.End.At.From(early), advice)}
	f.Note(r.End.At, by+" is called here")
	t.Report(f)
}

// Created reports a loop whose earlier communicators can no longer be freed.
func (c *check) Created(t model.Thread, e *model.Entry, m *model.Member) {
	if c.files.note(t, e, m); !e.At.InLoop || e.Call.Kind.OnFile() {
		return
	}
	at := birthplace{t.Rank, e.At.Stack()}
	open := slices.DeleteFunc(append(c.made[at], m), func(m *model.Member) bool { return m.Freed != nil })
	c.made[at] = open
	if len(open) < interp.GuessedTrips || len(open) > 4*interp.GuessedTrips || t.Blind || slices.ContainsFunc(open, func(m *model.Member) bool { return m.Lost }) {
		return
	}
	for held := range t.Reachable() {
		if cm, ok := held.(*model.Comm); ok {
			open = slices.DeleteFunc(slices.Clone(open), func(other *model.Member) bool { return other == cm.Member })
		}
	}
	// One that is left over from the first trip, or the last, is no pile.
	if len(open) < interp.GuessedTrips { // the new one is among them, since the program has yet to get it
		return
	}
	t.Report(finding.Fault{Check: name, At: e.At, Keys: []*code.Place{e.At}, Message: fmt.Sprintf(
		"%s makes a communicator on each trip of a loop and "+nothingFrees+", so they pile up until Finalize; "+
			"call Free when the trip is done with it, or make it once before the loop", e.Call.Name)})
}

func (c *check) Accessed(t model.Thread, r value.Region, _ interp.Use) {
	end := t.Freed[r.Object()]
	if end == nil || r.Span != nil && r.Span.Length.IsZero() || !t.Sure(end.Since) || t.Unsynced || !t.Effect() {
		return
	}
	f := finding.Fault{Check: name, At: t.Here(), Keys: []*code.Place{end.At}, Message: fmt.Sprintf(
		"this memory is used after mpi.Free at %s, so it may be gone or hold other data; free it after its last use", end.At)}
	f.Note(end.At, "it is freed here")
	t.Report(f)
}

func (c *check) Returned(t model.Thread, at *code.Place, _ value.Value) { c.returns[t.Rank] = at }

func (c *check) Quitting(t model.Thread, e *model.Env) {
	leadsHere := func(h *hunch.Hunch) bool {
		return h.Murky && (t.FollowsGuess() || !t.HasPassed(h) || h.At.Func.Pkg == e.At.Func.Pkg)
	}
	// To give up after an error is to fail the job, and the runtime says so.
	if t.Handled || t.Blind || !t.Whole || slices.ContainsFunc(t.Hunches, leadsHere) {
		return
	}
	f, end := finding.Fault{Check: name, At: e.At, Keys: []*code.Place{e.At}}, c.returns[t.Rank]
	if t.Frame.Parent != nil {
		end = t.Here()
		f.Note(end, "the process exits here, and deferred calls do not run")
	}
	f.Message = fmt.Sprintf("a rank can end%s after Init without calling Finalize, which fails the whole job; defer Finalize, or use mpi.Main", end.Phrase(" at %s"))
	t.Report(f)
}
