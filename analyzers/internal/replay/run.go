package replay

import (
	"cmp"
	"slices"
)

// A run is one execution of an entry on some number of ranks, under one plan.
type run struct {
	*exploration
	plan
	ranks     []*rank
	all       []*thread
	steps     int
	stepLimit int
	tracing   bool // ranks note their turns, to find the cause of a mismatch
	over      bool
	again     bool // it must start over
	aborted   bool // a rank has ended the job
	hung      bool // it has a deadlock witness
	loose     bool // messages are no longer paired: each completes at once, with murky data
	blind     bool // code that replay can't see may have communicated
	idlePolls int

	facts      map[uint64]*fact
	equals     map[uint64]uint64   // for a value of one rank, a uniform one that it has been found to equal
	extremes   map[uint64]extremum // by the identity of the result
	rulings    []ruling
	allHunches []*hunch
	options    []option
	offered    map[uint64]int // options by site
	flags      []*flagVar
	merged     map[uint64]bool // sites at which a speculation has succeeded
	loops      map[uint64]*sharedLoop
	landmarks  []int64

	groups      map[uint64]*group
	groupList   []*group
	primary     uint64 // the unknown communicator that stands for the world in a library
	checkedSize bool   // the program has tested Size
	mismatch    *mismatch
	provisional []provisional
	sent, asked bool              // some rank has sent, or has received
	senders     map[uint64]uint64 // the ranks that each receive from AnySource has heard from
	races       []race
}

// A rank is one process of a run.
type rank struct {
	heap
	*run
	id       int
	threads  []*thread
	pending  []*request
	waits    int
	mutedAt  int      // 1 plus the length of the log at the last muted collective
	log      []*entry // its collectives
	turns    []turn
	hunches  []*hunch
	counts   map[uint64]uint64    // of the calls of each source of differing values
	comms    map[uint64]*comm     // behind unknown values
	made     map[uint64][]*member // by the place in a loop that made them
	syncs    map[uint64]knowledge
	env      *env
	midway   bool // the program had run for a while before the entry
	talked   bool // it has sent or received
	finished bool // it makes no more calls on its communicators
	handled  bool // it has gone on from an error
	unsynced bool // its goroutines coordinate in a way that replay can't see
}

type halt uint8

const (
	running     halt = iota
	dead             // the path ends the job
	interrupted      // a speculation has met an effect
	panicking        // until a deferred call recovers
	stopped          // the run is over
)

// A thread is one goroutine of a rank.
type thread struct {
	*rank
	frame   *frame
	active  map[*function]*frame
	halt    halt
	scratch []value
	args    []value // what it was started with
	born    int     // the step at which it was started
	spawn   *place  // its go statement

	panicked    bool // and not yet recovered
	speculating int
	underIf     bool // the path of a speculation depends on more than how often loops run
	probing     bool // it is trying the last trip of a loop
	generalized bool // a blur has made something less known than it was
	effects     int  // communication and synchronization so far
	collectives int
	othersSteps int
	knows       knowledge
	locks       int
	steered     *origin // the order of a map that has decided a branch

	body    func(*thread)
	worker  *worker
	waiting *wait
	ended   bool
}

// A wait is what a thread is blocked on.
type wait struct {
	ready func() bool
	// patient says that the thread goes on once no other can, as after a timer or a failed poll.
	patient  bool
	at       *place
	requests []*request // that it needs, all or any
}

// maxThreads bounds the goroutines of a rank, and maxIdlePolls how often
// threads may poll while nothing else happens.
const (
	maxThreads   = 256
	maxIdlePolls = 64
)

func (x *exploration) newRun(p plan, tracing bool) *run {
	r := &run{
		exploration: x, plan: p, tracing: tracing, stepLimit: cmp.Or(p.steps, stepsPerRank*p.size),
		facts: map[uint64]*fact{}, equals: map[uint64]uint64{}, extremes: map[uint64]extremum{},
		offered: map[uint64]int{}, merged: map[uint64]bool{},
		loops: map[uint64]*sharedLoop{}, groups: map[uint64]*group{}, senders: map[uint64]uint64{},
	}
	for id := range p.size {
		k := &rank{
			run: r, id: id,
			heap:   heap{epoch: 1, assumed: map[uint64]*object{}, globals: map[string]*object{}},
			counts: map[uint64]uint64{}, comms: map[uint64]*comm{}, made: map[uint64][]*member{}, syncs: map[uint64]knowledge{},
		}
		r.ranks = append(r.ranks, k)
		k.start(func(t *thread) {
			t.runEntry()
			k.finished = true
		})
	}
	if p.choices[reversed] != 0 {
		slices.Reverse(r.all)
	}
	return r
}

func (k *rank) start(body func(*thread)) *thread {
	t := &thread{rank: k, body: body, born: k.steps, active: map[*function]*frame{}, knows: knowledge{}}
	k.threads, k.all = append(k.threads, t), append(k.all, t)
	k.steps += 50
	return t
}

// execute schedules the threads until the run is over.
func (r *run) execute() {
	for !r.over {
		if !r.runReady() && !r.releaseOne() && !r.unstick() {
			break
		}
	}
	r.conclude()
	r.dismiss()
}

// live reports whether t can still do something. A rank's goroutines end with its first.
func (t *thread) live() bool { return !t.ended && !t.threads[0].ended }

func (r *run) runReady() (ran bool) {
	for i := 0; i < len(r.all) && !r.over; i++ { // threads may start more
		if t := r.all[i]; t.live() && (t.waiting == nil || t.waiting.ready()) {
			t.switchTo()
			ran = true
		}
	}
	r.steps += len(r.all) / 4
	return ran
}

// releaseOne lets a patient thread go on, each in its turn.
func (r *run) releaseOne() bool {
	for i := range r.all {
		t := r.all[(i+r.idlePolls)%len(r.all)]
		if t.live() && t.waiting != nil && t.waiting.patient {
			if r.idlePolls++; r.idlePolls > maxIdlePolls {
				// The loop may end by means that replay can't see, so this is no deadlock.
				r.over, r.idlePolls = r.loose, 0
				r.loosen()
			}
			t.switchTo()
			return true
		}
	}
	return false
}

// await blocks the thread, and reports whether what it waits for has come.
func (t *thread) await(w *wait) bool {
	if t.halt != running {
		return false
	}
	if w.ready() {
		return true
	}
	w.at, t.waiting = t.here(), w
	steps := t.steps
	if t.worker.yield(false); t.halt == stopped {
		return false
	}
	t.othersSteps += t.steps - steps
	return w.ready()
}

// die ends the path, which fails the job.
func (t *thread) die() {
	if t.halt == running {
		t.halt = dead
	}
}

func (t *thread) endRun() { t.halt, t.over = stopped, true }

func (t *thread) restart() {
	t.again = true
	t.endRun()
}

func (t *thread) giveUp(reason string) {
	t.limitHit(t.here(), reason)
	t.endRun()
}

// loosen stops pairing messages, once replay can no longer do so faithfully.
func (r *run) loosen() { r.loose = true }

// goBlind notes that code which replay can't see may have done anything.
func (t *thread) goBlind() {
	if !t.effect() {
		return
	}
	t.effects++
	t.blind = true
	t.doubt()
	t.loosen()
	t.forgetRequests(func(*request) bool { return true })
}
