package interp

import (
	"cmp"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
	"github.com/mpivet/mpivet/analyzers/internal/trail"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Run is one execution of an entry on some number of processes, under one plan.
type Run struct {
	*belief.Book
	*Machine
	*plan.Course
	*hunch.Record
	Scope
	Host      Host
	Procs     []*Process
	all       []*Thread
	Steps     int
	stepLimit int
	Tracing   bool // processes keep their trails
	vague     bool // the plan has chosen VagueData
	over      bool
	Again     bool // it must start over
	Aborted   bool // a process has ended the job
	GaveUp    bool // it has hit a limit
	Hung      bool // it is known to hang, whatever follows
	Blind     bool // code that replay can't see may have communicated
	IdlePolls int
	// Loose says why the host no longer pairs messages, or is empty. Each then completes at once, with murky data.
	Loose string
	// Encoded holds the values that the program has turned into bytes, by their format and type.
	Encoded map[string][]Encoding
	// Objection is why the job failed, if other settings might help.
	Objection    *plan.Objection
	complaint    *plan.Objection // the last that has not ended the job at once
	complainedAt int
	tested       value.Value // the last condition of a branch that settings have decided
	testedAt     int

	fallible  map[uint64]*value.Origin // errors, by identity
	unpinned  map[uint64]bool          // inputs that arithmetic has used as unknowns
	merged    map[uint64]bool          // sites at which a speculation has succeeded
	skipped   map[uint64]bool          // whether a call of a closed function is left out, by its moment
	seeds     map[uint64]uint64        // of the draws that all processes make, by their moment
	loops     map[uint64]*sharedLoop
	landmarks []int64

	deviations   int // times that the plan has changed a guess
	partedAt     int // the step at which the plan's latest choice has made processes go different ways
	lastCompared [2]int64
	testedData   bool
	CheckedSize  bool // the program has tested the number of processes
}

// An Encoding is a value that a process has turned into bytes. Those are zero if replay has not seen them.
type Encoding struct {
	Val, Bytes value.Value
}

// A Scope says how much of a program an entry holds.
type Scope struct {
	Whole  bool // a whole job: main or a test
	IsMain bool
	// Private says that only the module's own code can call it, and will be replayed doing so.
	Private bool
}

// A Process is one of the copies of the program in a run.
type Process struct {
	memory.Heap
	trail.Trail
	*Run
	ID                 int
	Threads            []*Thread
	alive              int // of those
	globals            map[string]*value.Object
	booted             memory.Checkpoint // when its entry began
	Met                int               // meetings that the host has matched
	Cuts               int               // times that it has skipped trips of a loop
	Hunches            []*hunch.Hunch
	hunchAbout         map[*belief.Fact]*hunch.Hunch
	counts             map[uint64]uint64 // of the calls of each source of differing values
	kernels            map[uint64]bool   // loops, with their callers, that a strict sweep has stood for
	syncs              map[uint64]Knowledge
	Reflected          *value.Ref // the variable last given to reflect.ValueOf
	HasEncoded         bool       // it has added to Encoded
	Alike              bool       // all processes stand for one, and so compute the same
	Midway             bool       // the program had run for a while before the entry
	Finished           bool       // it makes no more calls
	Handled            bool       // it has gone on from an error
	GuessedInGoroutine bool
	Unsynced           bool // its goroutines coordinate in a way that replay can't see
}

// maxThreads bounds the goroutines of a rank that are alive at once, and maxIdlePolls how often
// threads may poll while nothing else happens.
const (
	maxThreads   = 256
	maxIdlePolls = 64
)

// NewRun returns a run in which each process runs body. It needs a host before it is executed.
func (m *Machine) NewRun(p plan.Plan, s Scope, body func(*Thread)) *Run {
	r := &Run{
		Machine: m, Course: p.Follow(m.roles), Scope: s, vague: p.Choices[plan.VagueData] != 0, stepLimit: cmp.Or(p.StopAt, p.MaxSteps),
		Record: hunch.NewRecord(p, s.Whole), Encoded: map[string][]Encoding{},
		seeds: map[uint64]uint64{}, merged: map[uint64]bool{}, skipped: map[uint64]bool{}, unpinned: map[uint64]bool{},
		fallible: map[uint64]*value.Origin{}, loops: map[uint64]*sharedLoop{},
	}
	r.Book = belief.NewBook(&r.Steps)
	for id := range p.Size {
		k := &Process{
			Run: r, ID: id, Alike: s.Whole && !s.IsMain,
			Heap: memory.New(&r.Steps), globals: map[string]*value.Object{},
			hunchAbout: map[*belief.Fact]*hunch.Hunch{}, counts: map[uint64]uint64{}, kernels: map[uint64]bool{}, syncs: map[uint64]Knowledge{},
		}
		r.Procs = append(r.Procs, k)
		k.start(func(t *Thread) {
			if t.boot(); t.Halt == Running {
				k.booted = k.Checkpoint()
				body(t)
			}
			k.Finished = true
		})
	}
	if p.Choices[plan.Reversed] != 0 {
		slices.Reverse(r.all)
	}
	return r
}

func (k *Process) start(body func(*Thread)) *Thread {
	t := &Thread{Process: k, body: body, Born: k.Steps, Knows: Knowledge{}}
	k.Threads, k.all = append(k.Threads, t), append(k.all, t)
	k.Steps += 50
	k.alive++
	return t
}

// Execute schedules the threads until the run is over. It calls conclude while they are still where they stopped.
func (r *Run) Execute(conclude func()) {
	for !r.over {
		if !r.runReady() && !r.releaseOne() && !r.Host.Stuck() {
			break
		}
	}
	conclude()
	r.dismiss()
}

// Live reports whether t can still do something. A rank's goroutines end with its first.
func (t *Thread) Live() bool { return !t.ended && !t.Threads[0].ended }

func (r *Run) runReady() (ran bool) {
	for i := 0; i < len(r.all) && !r.over; i++ { // threads may start more
		if t := r.all[i]; t.Live() && (t.Waiting == nil || t.Waiting.Ready()) {
			t.switchTo()
			ran = true
		}
	}
	r.all = slices.DeleteFunc(r.all, func(t *Thread) bool { return t.ended })
	r.Steps += len(r.all) / 4
	return ran
}

// releaseOne lets a patient thread go on, each in its turn.
func (r *Run) releaseOne() bool {
	for i := range r.all {
		t := r.all[(i+r.IdlePolls)%len(r.all)]
		if t.Live() && t.Waiting != nil && t.Waiting.Patient {
			if r.IdlePolls++; r.IdlePolls > maxIdlePolls {
				// The loop may end by means that replay can't see, so this is no deadlock.
				r.over, r.IdlePolls = r.Loose != "", 0
				r.Loosen("a loop polls for something that replay can't see")
			}
			t.switchTo()
			return true
		}
	}
	return false
}

// Loosen stops pairing messages, once replay can no longer do so faithfully.
func (r *Run) Loosen(because string) {
	r.Loose = cmp.Or(r.Loose, because)
}

// afterParting is how many steps each process is followed for, after a choice has parted them.
const afterParting = 12_000

// shortRun is how many steps a run on two processes goes on in any case: one that
// has left a loop early may stay in step with the others until it finalizes.
const shortRun = 200_000

// Heal notes that all processes have met with nothing under way between them,
// so that what replay had lost track of no longer bears on their messages.
// If they are all in one call, they have gone alike at the guesses that have led there.
func (r *Run) Heal(inOneCall bool) {
	if r.partedAt > 0 && r.Steps-r.partedAt > afterParting*r.Size && (r.Size > 2 || r.Steps > shortRun) {
		r.over = true // they are in step again, and the rest is as in the parent's run
	}
	r.Loose, r.Hung, r.Blind = "", false, false
	var guessed []*code.Place
	for _, k := range r.Procs {
		if t := k.Threads[0]; inOneCall && r.Whole && !t.Frame.guessed.Blind {
			t.Frame.confirm()
		} else if t.Frame.Guessing() {
			guessed = append(guessed, t.Here())
		}
	}
	r.InStep(guessed)
}

// Alone reports whether the process has only its first goroutine, and not because of a guess.
func (k *Process) Alone() bool { return k.alive == 1 && !k.GuessedInGoroutine }
