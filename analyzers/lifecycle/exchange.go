package lifecycle

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/reach"
)

// exchanges follows exchanges to their Free.
type exchanges struct {
	ended      map[uint64]bool // calls, with their callers, whose exchange some job has freed or passed on
	departures []departure     // of the current entry
}

// A departure is a rank that has left, with the exchanges that no caller holds.
// A deferred call may still free them.
type departure struct {
	job  *model.Job
	left []*model.Exchange
}

func (xs *exchanges) leave(t model.Thread, held map[memory.Resource]bool) {
	if t.Blind || t.Unsynced || !t.Whole && slices.ContainsFunc(t.Threads[1:], (*interp.Thread).Live) {
		return
	}
	d := departure{job: t.Job}
	for _, x := range t.Exchanges {
		if held[x] {
			xs.ended[x.At.Stack()] = true
		} else {
			d.left = append(d.left, x)
		}
	}
	if len(d.left) > 0 {
		xs.departures = append(xs.departures, d)
	}
}

// conclude reports an exchange that no job frees, and a loop that frees only some of its own.
// To skip a Free on some way out of a job does no harm.
func (xs *exchanges) conclude() {
	for _, d := range xs.departures {
		for _, k := range d.job.Ranks {
			for _, x := range k.Exchanges {
				xs.ended[x.At.Stack()] = xs.ended[x.At.Stack()] || x.Freed != nil || x.Lost && k.FreedUnknown
			}
		}
	}
	for _, d := range xs.departures {
		open := map[uint64]int{}
		for _, x := range slices.DeleteFunc(d.left, func(x *model.Exchange) bool { return x.Freed != nil || x.Lost }) {
			open[x.At.Stack()]++
			piles := open[x.At.Stack()] >= interp.GuessedTrips && d.job.Replay.Paired()
			if (piles || !xs.ended[x.At.Stack()]) && !d.job.Replay.Aborted && d.job.Mismatch == nil {
				d.job.Report(neverFreed(x))
			}
		}
	}
	xs.departures = nil
}

func neverFreed(x *model.Exchange) finding.Fault {
	f := finding.Fault{Check: name, At: x.At, Keys: []*code.Place{x.At}, Message: "NewExchange makes an exchange and " + nothingFrees +
		", so it holds its buffers and its plan until Finalize; call Free after its last run"}
	if caller := x.At.Caller; caller != nil && caller.Pos.Line != 0 {
		f.Note(caller, x.At.Func.Label+" is called here")
	}
	return f
}

func reportFreedExchange(t model.Thread, r model.Refusal) {
	if !t.SureOf(r.End.Since, reach.Creations) || t.Unsynced || r.Expected() {
		return
	}
	f := finding.Fault{Check: name, At: r.At, Keys: []*code.Place{r.End.At}, Message: fmt.Sprintf(
		"%s is called after Free at %s, so it fails with ErrClosed; free the exchange after its last run", r.Call.Name, r.End.At)}
	f.Note(r.End.At, "Free is called here")
	t.Report(f)
}
