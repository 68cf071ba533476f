package explore

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/lower"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
	"github.com/mpivet/mpivet/analyzers/internal/reach"
)

// An exploration is all runs of one entry.
type exploration struct {
	*explorer
	entry    *lower.Entry
	queue    []candidate
	needs    int                         // a size at which the entry has reached code that it does not at smaller ones
	tried    map[uint64]int              // deviations, by site and size
	planned  map[uint64]bool             // plans, by identity
	cleared  map[uint64]bool             // faults that were due to their settings
	opens    map[uint64]bool             // choices that lead to most of the program, by key
	costly   map[uint64]bool             // choices under which a run has used up its steps, by key
	fruitful map[uint64]bool             // whether the choices at a site have led to calls of their own
	suspect  map[uint64]bool             // sites at which a choice may show a fault on more ranks, and the plans that lead there
	unseen   []plan.Goal                 // ways of branches that decide about communication
	answers  map[uint64]map[uint64]int64 // the values that have last got past an objection, by its site
	raised   map[uint64]bool             // objections to the current plan, by site
	// What the runs that the job has survived say of the entry.
	ran, leftTrace, wrote bool

	usual   map[int]int // steps of the first run at each size that the job has survived
	longest int         // steps of a run
	lean    bool        // the settings of its plans are
	terse   bool        // and so are their loops
	bare    bool        // its plans are
	chosen  bool        // some run has picked the value of a setting
}

// costlyRun is how many steps the first run of a program may take before its settings are halved.
const costlyRun = 300_000

// usualSizes are tried before anything else.
var usualSizes = []int{2, 3, 4}

// manyRanks is the largest size that is tried unless the program asks for more.
const manyRanks = 8

// explore runs the entry until no plan is left, or the package has spent that many steps.
func (x *exploration) explore(until int) (wholly bool) {
	defer x.survive()
	if x.spent > overdraft*x.budget { // a short look, so that one costly entry can't hide the rest
		x.LimitHit(x.entryPlace(), "the package used all its steps")
		x.try(plan.Plan{Size: usualSizes[0], MaxSteps: 2 * stepsPerInstr * x.entry.Size}, false)
		return false
	}
	doubts := len(x.monitor.Ledger.Tentative)
	for _, size := range usualSizes {
		if size == usualSizes[0] || x.entry.Main || x.entry.Whole && x.spent < max(until, x.budget) || size == finding.LikelySize && len(x.monitor.Ledger.Tentative) > doubts {
			p := x.root(size, plan.Small)
			x.planned[p.ID] = true
			x.queue = slices.DeleteFunc(x.queue, func(c candidate) bool { return c.Key == 0 && c.parent.ID == p.ID })
			if r := x.try(p, false); !x.ran && x.entry.Main && r.HasDefaults && size == usualSizes[0] {
				x.tryBare(size)
			}
		}
	}
	for _, size := range usualSizes {
		x.addSize(size)
	}
	if x.entry.Whole {
		x.addSize(5)
		x.addSize(manyRanks)
	}
	start := x.spent
	for runs := 0; ; runs++ {
		if x.queue = slices.DeleteFunc(x.queue, x.exhausted); len(x.queue) == 0 {
			return true
		}
		c, price := x.cheapest()
		// A program whose runs are long gets more steps, for as long as it has promising plans.
		extended := x.entry.Main && price <= promising && x.spent-start < min(programRuns*x.longest, extraSteps)
		if runs == maxRuns || x.spent >= until && !extended {
			x.LimitHit(x.entryPlace(), "some guesses were not tried the other way")
			return false
		}
		if renewed, ok := c.renew(x.vary(c)); ok {
			x.vary(renewed)
		}
	}
}

// tryBare leaves out all that is optional from now on, if only that lets the job survive.
func (x *exploration) tryBare(size int) {
	x.bare = true
	x.try(x.root(size, plan.Small), false)
	x.bare = x.ran
}

// vary runs a candidate's plan.
func (x *exploration) vary(c candidate) *interp.Run {
	p := x.take(c)
	if usual := x.usual[p.Size]; usual > 0 && x.entry.Main {
		p.StopAt = min(max(stepsPerRank*p.Size, 3*usual), 3*stepsPerRank*p.Size)
	}
	progress := x.monitor.Progress
	r := x.try(p, c.Parts)
	if r.GaveUp && c.Key != 0 && x.usual[p.Size] < r.Steps/2 {
		x.costly[c.Key] = true
	}
	if c.Key != 0 && !c.Parts && len(p.Choices) == 1 && x.entry.Main && !r.Aborted {
		x.fruitful[c.Site] = x.fruitful[c.Site] || x.monitor.Progress > progress && !p.Odd
	}
	if r.WantsMore {
		x.suspect[c.Site], x.suspect[x.root(usualSizes[1], p.Scale).ID] = true, true
		x.addRoot(x.root(usualSizes[1], p.Scale))
	}
	return r
}

// survive keeps a bug in replay from costing users the findings of all other entries. Tests see it as it is.
func (x *exploration) survive() {
	if testing.Testing() {
		return
	}
	if failure := recover(); failure != nil {
		x.leftTrace = true
		x.LimitHit(x.entryPlace(), fmt.Sprint("replay has failed, which is a bug in mpivet: ", failure))
	}
}

func (x *exploration) entryPlace() *code.Place {
	return &code.Place{Func: x.entry.Func, Pos: x.entry.Func.Pos}
}

// try runs a plan, and queues those that differ from it by one choice.
func (x *exploration) try(p plan.Plan, parts bool) *interp.Run {
	covered := x.Covered + x.monitor.Progress
	isTrial := !x.ran && !x.lean && x.entry.Main && len(p.Choices) == 0
	if isTrial {
		p.StopAt = costlyRun
	}
	j := x.confirm(&p, x.suit(&p))
	if p.StopAt = 0; isTrial && j.Replay.Steps > costlyRun {
		x.lean, x.longest = len(j.Replay.Settings) > 0, 0
		p = x.root(p.Size, p.Scale)
		j = x.confirm(&p, x.suit(&p))
	}
	if isTrial && x.lean && j.Replay.GaveUp { // else no run would see the end of the program
		x.terse = true
		p = x.root(p.Size, p.Scale)
		j = x.confirm(&p, x.suit(&p))
	}
	if x.usual[p.Size] == 0 && !j.Replay.Aborted {
		x.usual[p.Size] = j.Replay.Steps
	}
	if len(p.Choices) == 1 && !p.Parted && !p.Odd && j.Replay.Steps > 3*x.usual[p.Size] && x.entry.Main {
		x.opens[p.Latest], x.usual[p.Size] = true, j.Replay.Steps
	}
	x.ran = x.ran || !j.Replay.Aborted
	x.leftTrace = x.leftTrace || !j.Replay.Aborted && !j.LeftNoTrace()
	x.wrote = x.wrote || j.Ranks[0].Proc.WroteOutside()
	isNew := x.Covered+x.monitor.Progress > covered
	if len(p.Choices) == 0 && isNew {
		x.needs = p.Size
	}
	if !j.Replay.Aborted && !j.Replay.GaveUp && x.entry.Main {
		j.Replay.MarkUnshared()
	}
	if len(p.Choices) == 0 && p.Size == usualSizes[0] {
		j.Replay.HintUnshared()
	}
	if len(p.Choices) == 0 && p.Scale == plan.Small && p.Bare == x.bare && p.Size <= finding.LikelySize {
		x.varyScale(p.Size, j.Replay)
	}
	if len(p.Choices) == 0 || isNew {
		x.noteUnseen(j)
	}
	// As in fuzzing, only a run that has reached new code is worth varying.
	// But once ranks have parted, it may take a second parting for that to show.
	onlyPartings := len(p.Choices) > 0 && !isNew
	if len(p.Choices) == maxDeviations || onlyPartings && !parts {
		return j.Replay
	}
	if len(p.Choices) == 1 && p.Latest == plan.AllDue && p.Scale != plan.Scarce && !j.Excused && j.Mismatch == nil {
		p.Odd = false // the program copes with it, so a fault that follows is another choice's
	}
	for _, o := range j.Replay.Options {
		if j.Replay.Aborted {
			o.Site++ // a try that is likely to fail as this run has must not count against those from others
		}
		if c := (candidate{p, o}); !x.planned[c.id()] && len(x.queue) < maxQueued && (!onlyPartings || o.Parts && x.tried[o.Site] == 0) {
			x.planned[c.id()] = true
			x.queue = append(x.queue, c)
		}
	}
	return j.Replay
}

// run runs a plan to its end: again for as long as it starts over, and with a trace if that can explain a mismatch.
func (x *exploration) run(p plan.Plan) (j *model.Job) {
	for range maxReruns {
		if j = x.runOnce(p, false); !j.Replay.Again && j.Mismatch != nil && !j.Replay.Stale {
			j = x.runOnce(p, true)
		}
		if !j.Replay.Again && !j.Replay.Stale {
			break
		}
	}
	return j
}

func (x *exploration) runOnce(p plan.Plan, tracing bool) *model.Job {
	var j *model.Job
	if p.MaxSteps == 0 {
		if p.MaxSteps = stepsPerRank * p.Size; x.entry.Main {
			p.MaxSteps *= 3
		}
	}
	r := x.NewRun(p, interp.Scope{Whole: x.entry.Whole, IsMain: x.entry.Main, Private: x.entry.Private}, func(t *interp.Thread) { x.runEntry(t, j) })
	r.Tracing, j = tracing, x.monitor.NewJob(r)
	if j.Play(); len(j.Doubtful) == 0 && j.Mismatch == nil {
		r.HeedComplaint()
	}
	x.spent, x.longest = x.spent+r.Steps, max(x.longest, r.Steps)
	x.chosen = x.chosen || r.Chosen()
	for _, size := range r.Sizes {
		x.addSize(int(size))
	}
	return j
}

// noteUnseen keeps the ways that a job has not taken, if they would skip calls that it has made.
// It queues the runs in which some ranks have no share, which is when programs take most such ways.
func (x *exploration) noteUnseen(j *model.Job) {
	for _, site := range slices.Sorted(maps.Keys(j.Replay.Unseen)) {
		u := j.Replay.Unseen[site]
		if u.IsNew() && j.Skips(u.At, u.From)&(reach.Collectives|reach.Messages) != 0 {
			x.unseen = append(x.unseen, u.Goal)
			x.addRoot(x.root(usualSizes[1], plan.Scarce))
			x.addRoot(x.root(manyRanks, plan.Scarce))
		}
	}
}

// varyScale queues the runs with other settings that are worth their time at a size.
func (x *exploration) varyScale(size int, r *interp.Run) {
	if r.Chosen() {
		x.addRoot(x.root(size, plan.Uneven))
	}
	if r.Chosen() && size == usualSizes[0] {
		x.addRoot(x.root(size, plan.Roomy))
	}
	if r.HasDefaults && (size != 3 || x.longest < stepsPerRank) {
		x.addRoot(x.root(size, plan.AsWritten))
	}
}
