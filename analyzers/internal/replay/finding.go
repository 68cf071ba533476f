package replay

import (
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// A Result is what replay found in a package.
type Result struct {
	Findings []Finding
	// Keys name the findings, so that importers do not repeat them.
	Keys []uint64
	// Limits says where a budget ran out.
	Limits []analysis.Diagnostic
}

// A Finding is a diagnostic of the named check.
type Finding struct {
	Check string
	analysis.Diagnostic
}

// The checks that replay serves.
const (
	Argument   = "argument"
	BufType    = "buftype"
	Collective = "collective"
	Concurrent = "concurrent"
	Deadlock   = "deadlock"
	InFlight   = "inflight"
	Lifecycle  = "lifecycle"
	Request    = "request"
)

// A fault is a finding in terms of places.
type fault struct {
	check   string
	at      *place
	message string
	notes   []note
	// keys are the places of the mistake. Two faults that share one are the same mistake.
	keys  []*place
	cause uint64 // another key, or 0
	// anySize says that it might follow from a number of ranks that the code is not meant for.
	anySize bool
	size    int
	// plain says that the call is wrong on whichever path it is reached.
	plain bool
}

type note struct {
	at   *place
	text string
}

func (f *fault) note(at *place, text string) {
	if at != nil {
		f.notes = append(f.notes, note{at, text})
	}
}

// noteCalls adds the calls that lead from one place down to another.
func (f *fault) noteCalls(from, to *place) {
	var chain []note
	for p := to; p != from && p.caller != nil && p.frame != from.frame; p = p.caller {
		if p.caller != from && p.caller.pos.Line != 0 {
			chain = append(chain, note{p.caller, p.fn.Label + " is called here"})
		}
	}
	slices.Reverse(chain)
	const maxChain = 8
	f.notes = append(f.notes, chain[:min(len(chain), maxChain)]...)
}

// A ledger holds the faults of all runs, each once.
type ledger struct {
	known     map[uint64]bool
	seen      map[uint64]bool
	faults    []fault
	tentative map[uint64]fault
	evidence  map[uint64]bool
	limits    []note
}

func newLedger(known map[uint64]bool) ledger {
	return ledger{known: known, seen: map[uint64]bool{}, tentative: map[uint64]fault{}, evidence: map[uint64]bool{}}
}

func key(check string, at *place) uint64 { return mix(hashText(check), at.site) }

// likelySize is the number of ranks that suits most libraries: even, square and a power of two.
const likelySize = 4

func (r *run) report(f fault) {
	if r.odd && f.check != Collective && f.check != Request && f.check != Lifecycle {
		return
	}
	if f.size = r.size; f.anySize && !r.entry.Whole {
		first, ok := r.tentative[key(f.check, f.keys[0])]
		switch {
		case r.size != likelySize && !ok:
			r.tentative[key(f.check, f.keys[0])] = f
			return
		case r.size != likelySize:
			return
		case ok && first.size == usualSizes[0]:
			f = first // it has the shorter witness
		case f.check == Argument:
			return // it may be meant for two ranks
		}
	}
	keys := []uint64{hashText(f.check + f.at.fn.Pkg.Path + f.at.String()), f.cause}
	for _, at := range f.keys {
		keys = append(keys, key(f.check, at))
	}
	if !slices.ContainsFunc(keys, func(k uint64) bool { return k != 0 && (r.seen[k] || r.known[k]) }) {
		r.faults = append(r.faults, f)
	}
	for _, k := range keys {
		r.seen[k] = true
	}
}

// A provisional fault is reported when its run ends, unless it follows from another.
type provisional struct {
	fault
	unlessAborted bool
}

// conclude reports what the run has held back.
func (r *run) conclude() {
	switch {
	case r.again:
		return
	case r.mismatch != nil:
		if !r.tracing || r.blame(r.mismatch) || !r.hung {
			return
		}
	}
	r.reportRaces()
	for _, p := range r.provisional {
		if p.check == r.provisional[0].check && !(p.unlessAborted && r.aborted) && !r.mayBeOneSided(p) {
			r.report(p.fault)
		}
	}
}

// mayBeOneSided reports whether the fault might go away if the entry were one
// side of an exchange, which only some ranks call.
func (r *run) mayBeOneSided(p provisional) bool {
	if r.entry.Whole || !p.anySize || r.sent && r.asked {
		return false
	}
	if p.check == Deadlock {
		return true
	}
	ranks := 0
	for _, other := range r.provisional {
		if other.at.site == p.at.site {
			ranks++
		}
	}
	return ranks < r.size
}

func (l *ledger) limitHit(at *place, reason string) {
	if k := mix(hashText(reason), mix(at.fn.id, at.site)); !l.seen[k] {
		l.seen[k] = true
		l.limits = append(l.limits, note{at, reason})
	}
}

// causes lists, for a check, those whose findings at the same place explain its own.
var causes = map[string][]string{
	InFlight: {Request, Argument},
	Deadlock: {Request, Argument, BufType, Lifecycle, Collective},
}

func (e *Explorer) result() *Result {
	res := new(Result)
	for _, f := range e.faults {
		explained := false
		for _, at := range f.keys {
			res.Keys = append(res.Keys, key(f.check, at))
			for _, cause := range causes[f.check] {
				explained = explained || e.seen[key(cause, at)] || e.known[key(cause, at)]
			}
		}
		if d := e.diagnostic(f); !explained && d.Pos.IsValid() {
			res.Findings = append(res.Findings, Finding{f.check, d})
		}
	}
	for _, n := range e.limits {
		if pos, end, text := e.anchor(n); pos.IsValid() {
			res.Limits = append(res.Limits, analysis.Diagnostic{Pos: pos, End: end, Message: text})
		}
	}
	return res
}

func (e *Explorer) diagnostic(f fault) analysis.Diagnostic {
	var d analysis.Diagnostic
	d.Pos, d.End, d.Message = e.anchor(note{f.at, f.message})
	for _, n := range f.notes {
		var r analysis.RelatedInformation
		if r.Pos, r.End, r.Message = e.anchor(n); r.Pos.IsValid() && !slices.Contains(d.Related, r) {
			d.Related = append(d.Related, r)
		}
	}
	return d
}

// anchor returns where to show a note. Positions in other packages do not
// survive in facts, so such a note goes on the call that leads there, and names the line.
func (e *Explorer) anchor(n note) (pos, end token.Pos, text string) {
	at := n.at.visible()
	if text = n.text; at.fn.Pkg != e.unit.Package {
		text = fmt.Sprintf("%s (in %s, at %s)", text, at.fn.Label, at)
	}
	for ; at != nil; at = at.caller {
		if pos, end = at.pos.Range(); pos.IsValid() {
			break
		}
	}
	return pos, end, text
}
