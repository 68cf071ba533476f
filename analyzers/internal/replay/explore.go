package replay

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/lower"
)

// Budgets, in steps of about one instruction. docs/analyzers.md states them.
const (
	stepsPerRank  = 150_000 // in one run
	programSteps  = 600_000 // for a package that holds a program or a test
	librarySteps  = 150_000 // for any other
	stepsPerInstr = 25      // for each instruction that may communicate, if that is more
	overdraft     = 3       // times its budget, after which a package's entries get one short run each
	maxRuns       = 200     // of one entry
	maxDeviations = 4       // from the preferred guesses, in one run
	maxOffers     = 8       // of other guesses at one site, in one run
	maxQueued     = 1000
	maxSize       = 33
	maxReruns     = 16
)

// An Explorer replays the entries of one package.
type Explorer struct {
	program   *code.Program
	unit      *lower.Unit
	base      *function // the caller of every entry
	functions map[*code.Func]*function
	targets   map[string]*target
	loud      map[uint64]bool // branches and loops that can't be merged
	muted     map[uint64]bool // blocks whose collectives have been reported
	awaited   map[uint64]bool // calls whose request some run has completed or passed on
	budget    int
	idle      []*worker
	spent     int
	covered   int // blocks that some run has entered
	ledger
}

// Explore returns the faults in a package of the program. It leaves out those
// whose keys are known, which the package's dependencies have reported.
func Explore(program *code.Program, unit *lower.Unit, known map[uint64]bool) *Result {
	e := &Explorer{
		program: program, unit: unit, ledger: newLedger(known),
		functions: map[*code.Func]*function{}, targets: map[string]*target{},
		loud: map[uint64]bool{}, muted: map[uint64]bool{}, awaited: map[uint64]bool{},
	}
	e.base = e.function(&code.Func{Pkg: unit.Package, Blocks: make([]code.Block, 1)})
	size := 0
	for _, entry := range unit.Entries {
		if size += entry.Size; entry.Whole {
			e.budget = programSteps
		}
	}
	e.budget = max(e.budget, librarySteps, stepsPerInstr*size)
	isFirst := func(entry *lower.Entry) bool { return entry.Whole || entry.Root && entry.Receiver == "" }
	entries := callersFirst(unit.Entries)
	e.exploreAll(entries, isFirst, e.budget*3/4)
	e.exploreAll(entries, func(entry *lower.Entry) bool { return !isFirst(entry) && e.unreached(entry) }, max(e.budget, e.spent+e.budget/4))
	for _, w := range e.idle {
		w.stop()
	}
	return e.result()
}

// unreached reports whether no run so far says how the function is used.
func (e *Explorer) unreached(entry *lower.Entry) bool {
	fn := e.function(entry.Func)
	if entry.Exported && e.spent < e.budget {
		for i, covered := range fn.covered[:len(fn.covered)-1] { // nothing runs in the exit
			if !covered && fn.Blocks[i].Fate == code.GoesOn {
				return true
			}
		}
	}
	return !fn.covered[0]
}

// exploreAll explores the entries that are due when their turn comes, and shares among them the steps up to a total.
func (e *Explorer) exploreAll(entries []*lower.Entry, due func(*lower.Entry) bool, total int) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry *lower.Entry) bool { return !due(entry) })
	for i, entry := range entries {
		if due(entry) {
			share := (total - e.spent) / (len(entries) - i)
			if entry.Whole {
				share = max(share, (total-e.spent)/2)
			}
			x := &exploration{Explorer: e, entry: entry, tried: map[uint64]int{}, planned: map[uint64]bool{}}
			x.explore(e.spent + share)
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

// An exploration is all runs of one entry.
type exploration struct {
	*Explorer
	entry    *lower.Entry
	queue    []candidate
	suspects []suspect
	needs    int             // a size at which the entry has reached code that it does not at smaller ones
	tried    map[uint64]int  // deviations, by site and size
	planned  map[uint64]bool // plans, by identity
}

// usualSizes are tried before anything else.
var usualSizes = []int{2, 3, 4}

// explore runs the entry until no plan is left, or the package has spent that many steps.
func (x *exploration) explore(until int) {
	if x.spent > overdraft*x.budget { // a short look, so that one costly entry can't hide the rest
		x.limitHit(x.entryPlace(), "the package used all its steps")
		x.try(plan{size: usualSizes[0], steps: 2 * stepsPerInstr * x.entry.Size})
		return
	}
	doubts := len(x.tentative)
	for _, size := range usualSizes {
		if size == usualSizes[0] || x.entry.Whole && x.spent < max(until, x.budget) || size == likelySize && len(x.tentative) > doubts {
			x.planned[uint64(size)] = true
			x.try(plan{size: size, id: uint64(size)})
		}
	}
	for _, size := range usualSizes {
		x.addSize(size)
	}
	if x.entry.Whole {
		x.addSize(5)
		x.addSize(8)
	}
	for runs := 0; ; runs++ {
		if x.queue = slices.DeleteFunc(x.queue, x.exhausted); len(x.queue) == 0 {
			x.reportSuspects()
			return
		}
		if runs == maxRuns || x.spent >= until {
			x.limitHit(x.entryPlace(), "some guesses were not tried the other way")
			return
		}
		x.try(x.nextPlan())
	}
}

func (x *exploration) entryPlace() *place {
	return &place{fn: x.function(x.entry.Func), pos: x.entry.Func.Pos}
}

// try runs a plan, and queues those that differ from it by one choice.
func (x *exploration) try(p plan) {
	var r *run
	covered := x.covered
	for range maxReruns {
		if r = x.runOnce(p, false); !r.again && r.mismatch != nil {
			r = x.runOnce(p, true)
		}
		if !r.again {
			break
		}
	}
	if len(p.choices) == 0 && x.covered > covered {
		x.needs = p.size
	}
	// As in fuzzing, only a run that has reached new code is worth varying.
	if len(p.choices) == maxDeviations || len(p.choices) > 0 && x.covered == covered {
		return
	}
	for _, o := range r.options {
		if c := (candidate{p, o}); !x.planned[c.id()] && len(x.queue) < maxQueued {
			x.planned[c.id()] = true
			x.queue = append(x.queue, c)
		}
	}
}

func (x *exploration) runOnce(p plan, tracing bool) *run {
	r := x.newRun(p, tracing)
	r.execute()
	x.spent += r.steps
	return r
}
