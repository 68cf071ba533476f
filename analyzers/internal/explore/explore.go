package explore

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/lower"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

// Budgets, in steps of about one instruction. docs/analyzers.md states them.
const (
	stepsPerRank  = 150_000   // in one run
	programSteps  = 600_000   // for a package that holds a program or a test
	programRuns   = 24        // and as many runs of main as this, if they are long
	extraSteps    = 5_000_000 // up to this
	librarySteps  = 150_000   // for any other
	stepsPerInstr = 25        // for each instruction that may communicate, if that is more
	overdraft     = 3         // times its budget, after which a package's entries get one short run each
	maxRuns       = 200       // of one entry
	maxDeviations = 4         // from the preferred guesses, in one run
	maxQueued     = 1000
	maxSize       = 33
	maxReruns     = 16
)

// An explorer replays the entries of one package.
type explorer struct {
	*interp.Machine
	monitor   *model.Monitor
	budget    int
	spent     int
	explained int // faults that have had their traced run
}

// A Check is a check as replay knows it.
type Check struct {
	Name string
	finding.Traits
	// Observe returns the check's observer for one package.
	Observe func() model.Observer
}

// A Result is what replay found in a package.
type Result struct {
	Findings []finding.Finding
	// Keys name the findings, so that importers do not repeat them.
	Keys []uint64
	// Calls are the package's own, and Checked all those that some run has checked, in any package.
	Calls   []Call
	Checked []code.Position
	// Hidden holds the faults that are left out because they follow from another, or repeat one.
	Hidden []finding.Finding
	// Limits says where a budget ran out.
	Limits []analysis.Diagnostic
}

// Package returns the faults in a package of the program. It leaves out those
// whose keys are known, which the package's dependencies have reported.
func Package(program *code.Program, unit *lower.Unit, checks []Check, known map[uint64]bool) *Result {
	byName := map[string]finding.Traits{}
	var observers []model.Observer
	for _, c := range checks {
		byName[c.Name], observers = c.Traits, append(observers, c.Observe())
	}
	e := &explorer{Machine: interp.NewMachine(program, unit.Package, names{}), monitor: model.NewMonitor(program, finding.NewLedger(byName, known), observers)}
	defer e.Close()
	// Importers see the package without its tests, and leave out what it shows then. So tests must hide none of that.
	for _, tests := range [...]bool{false, true} {
		other := func(entry *lower.Entry) bool { return entry.InTest != tests }
		e.explorePart(slices.DeleteFunc(callersFirst(slices.DeleteFunc(slices.Clone(unit.Entries), other)), other))
	}
	result := &Result{Calls: e.calls(unit.Package), Checked: e.monitor.Checked()}
	result.Findings, result.Hidden, result.Keys = e.monitor.Ledger.Findings(unit.Package)
	for _, l := range e.Limits {
		f := finding.Fault{At: l.At, Message: l.Reason}
		if d := f.Diagnostic(unit.Package); d.Pos.IsValid() {
			result.Limits = append(result.Limits, d)
		}
	}
	return result
}

// explorePart explores the entries of a package's code, or those of its tests, on a budget of their own.
func (e *explorer) explorePart(entries []*lower.Entry) {
	size := 0
	e.spent, e.budget = 0, librarySteps
	for _, entry := range entries {
		if size += entry.Size; entry.Whole {
			e.budget = programSteps
		}
	}
	e.budget = max(e.budget, stepsPerInstr*size)
	isFirst := func(entry *lower.Entry) bool { return entry.Whole || entry.Root && entry.Receiver == "" }
	e.exploreAll(entries, isFirst, e.budget*3/4)
	e.exploreAll(entries, func(entry *lower.Entry) bool { return !isFirst(entry) && e.unreached(entry) }, max(e.budget, e.spent+e.budget/4))
}

// unreached reports whether no run so far says how the function is used.
func (e *explorer) unreached(entry *lower.Entry) bool {
	fn := e.Function(entry.Func)
	if entry.Exported && e.spent < e.budget {
		for i, covered := range fn.Covered[:len(fn.Covered)-1] { // nothing runs in the exit
			if !covered && fn.Blocks[i].Fate == code.GoesOn {
				return true
			}
		}
	}
	return !fn.Covered[0]
}

// exploreAll explores the entries that are due when their turn comes, and shares among them the steps up to a total.
func (e *explorer) exploreAll(entries []*lower.Entry, due func(*lower.Entry) bool, total int) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry *lower.Entry) bool { return !due(entry) })
	for i, entry := range entries {
		if due(entry) {
			share := (total - e.spent) / (len(entries) - i)
			if entry.Whole {
				share = max(share, (total-e.spent)/2)
			}
			x := &exploration{explorer: e, entry: entry, tried: map[uint64]int{}, usual: map[int]int{}, planned: map[uint64]bool{}, cleared: map[uint64]bool{}, opens: map[uint64]bool{}, suspect: map[uint64]bool{}, costly: map[uint64]bool{}, fruitful: map[uint64]bool{}, answers: map[uint64]map[uint64]int64{}}
			faults := e.monitor.Ledger.Len()
			e.monitor.Explored(entry.Func, x.explore(e.spent+share))
			if fn := entry.Func; entry.Plain && !x.wrote {
				fn.Faulty = e.monitor.Ledger.Len() > faults
				fn.Closed = fn.Faulty || x.ran && !x.leftTrace
			}
		}
	}
}

// callersFirst orders the entries so that whole programs lead, and a function follows those that mention it.
func callersFirst(entries []*lower.Entry) []*lower.Entry {
	var order []*lower.Entry
	seen := map[*lower.Entry]bool{}
	var visit func(*lower.Entry)
	visit = func(entry *lower.Entry) {
		if !seen[entry] {
			seen[entry] = true
			for _, callee := range entry.Mentions {
				visit(callee)
			}
			order = append(order, entry)
		}
	}
	for _, whole := range []bool{false, true} {
		for _, entry := range slices.Backward(entries) {
			if entry.Whole == whole {
				visit(entry)
			}
		}
	}
	slices.Reverse(order)
	return order
}
