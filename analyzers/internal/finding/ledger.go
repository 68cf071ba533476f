package finding

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
)

// Traits say how a check's faults are weighed.
type Traits struct {
	// AnySetting says that they count even under a setting that the program gives no sign of expecting.
	AnySetting bool
	// Pairs says that they are about who talks to whom. A library function that only sends, or only
	// receives, has none; and one that shows on 4 ranks counts even if it doesn't on 2.
	Pairs bool
	// NeedsRoom says that small settings may hide them, as when a tile has no interior, and so clear none.
	NeedsRoom bool
	// NeedsCaller says that in a library they may follow from arguments that no caller would pass.
	NeedsCaller bool
	// ExplainedBy names the checks whose fault at the same place is the cause of this one's.
	ExplainedBy []string
}

// A Ledger holds the faults of all runs in a package, each once.
type Ledger struct {
	Checks    map[string]Traits
	known     map[uint64]bool
	seen      map[uint64]bool
	faults    []Fault
	repeats   []Fault          // at other places than the first of their kind
	Tentative map[uint64]Fault // until they show on likelySize ranks
}

// NewLedger returns a ledger for the named checks. It leaves out faults with a known key.
func NewLedger(checks map[string]Traits, known map[uint64]bool) *Ledger {
	return &Ledger{Checks: checks, known: known, seen: map[uint64]bool{}, Tentative: map[uint64]Fault{}}
}

func key(check string, at *code.Place) uint64 { return ident.Mix(ident.Text(check), at.Site) }

// LikelySize is the number of ranks that suits most libraries: even, square and a power of two.
const LikelySize = 4

// EnterTentatively enters a library's fault that might follow from a number of ranks that it is not meant for.
func (l *Ledger) EnterTentatively(f Fault) {
	first, ok := l.Tentative[key(f.Check, f.Keys[0])]
	switch {
	case f.Size != LikelySize:
		if !ok {
			l.Tentative[key(f.Check, f.Keys[0])] = f
		}
	case ok && first.Size == 2:
		l.Enter(first) // it has the shorter witness
	case l.Checks[f.Check].Pairs:
		l.Enter(f)
	}
}

// Enter adds a fault, unless it is a mistake that the ledger has.
func (l *Ledger) Enter(f Fault) {
	keys := f.keys()
	if !l.Has(f) {
		l.faults = append(l.faults, f)
	} else if !l.seen[keys[0]] {
		l.repeats = append(l.repeats, f)
	}
	for _, k := range keys {
		l.seen[k] = true
	}
}

// Refine gives a fault the words that a traced run has for it, and reports whether it has.
func (l *Ledger) Refine(f Fault) bool {
	if first, ok := l.Tentative[key(f.Check, f.Keys[0])]; ok && first.refine(f) {
		l.Tentative[key(f.Check, f.Keys[0])] = first
		return true
	}
	for i := range l.faults {
		if l.faults[i].refine(f) {
			return true
		}
	}
	return false
}

func (f *Fault) refine(by Fault) bool {
	if !by.Traced || f.Traced || f.Size != by.Size || f.ID() != by.ID() {
		return false
	}
	f.Message, f.Hindsight, f.Notes, f.Traced = by.Message, by.Hindsight, append(by.Notes, f.Notes...), true
	return true
}

// Findings returns the faults as diagnostics in the package home, those that others explain, and the keys by which its importers know them.
func (l *Ledger) Findings(home *code.Package) (findings, hidden []Finding, keys []uint64) {
	for _, f := range l.repeats {
		hidden = append(hidden, f.finding(home))
	}
	for _, f := range l.faults {
		explained := false
		for _, at := range f.Keys {
			keys = append(keys, key(f.Check, at))
			for _, cause := range l.Checks[f.Check].ExplainedBy {
				explained = explained || l.seen[key(cause, at)] || l.known[key(cause, at)]
			}
		}
		if found := f.finding(home); explained {
			hidden = append(hidden, found)
		} else if found.Pos.IsValid() {
			findings = append(findings, found)
		}
	}
	return findings, hidden, keys
}

// Has reports whether the fault is a mistake that the ledger has, or that a dependency has reported.
func (l *Ledger) Has(f Fault) bool {
	return slices.ContainsFunc(f.keys(), func(k uint64) bool { return k != 0 && (l.seen[k] || l.known[k]) })
}

func (f *Fault) keys() []uint64 {
	keys := []uint64{f.ID(), f.Cause}
	for _, at := range f.Keys {
		keys = append(keys, key(f.Check, at))
	}
	return keys
}

// ID is the same for all faults of one check on one line.
func (f *Fault) ID() uint64 { return ident.Text(f.Check + f.At.Func.Pkg.Path + f.At.String()) }

// Len returns how many mistakes the ledger has.
func (l *Ledger) Len() int { return len(l.faults) }
