package interp

import (
	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

type Halt uint8

const (
	Running     Halt = iota
	Dead             // the path ends the job
	Interrupted      // a speculation has met an effect
	Panicking        // until a deferred call recovers
	Stopped          // the run is over
)

// A Thread is one goroutine of a rank.
type Thread struct {
	*Process
	Frame    *Frame
	Halt     Halt
	glimpsed []*bool // blocks that only the speculation under way has entered
	scratch  []value.Value
	passing  []value.Value // with calling, for calls that keep neither
	calling  Invocation
	args     []value.Value // what it was started with
	Born     int           // the step at which it was started
	Spawn    *code.Place   // its go statement

	panicked    bool   // and not yet recovered
	sweep       *sweep // under way, or nil
	Speculating int
	guards      []*belief.Guard // of the paths that it is on, one for each speculation
	UnderIf     bool            // the path of a speculation depends on more than how often loops run
	Probing     bool            // it is trying the last trip of a loop
	Effects     int             // communication and synchronization so far
	Meetings    int             // calls that all processes must make
	built       int             // times that it has put a known integer in a list or a map
	flops       int             // operations on floats
	indexedAt   int             // the last step at which a loop's counter was an index
	turnedAt    int             // and at which a branch depended on the process
	boundBy     uint64          // the last earlier guess that has kept it from a preferred answer
	standIns    int             // calls under way that each stand for any number of calls
	othersSteps int
	Knows       Knowledge
	Locks       int
	Steered     *value.Origin // the order of a map that has decided a branch

	body    func(*Thread)
	worker  *worker
	Waiting *Wait
	ended   bool
}

// A Wait is what a thread is blocked on.
type Wait struct {
	Ready func() bool
	// Patient says that the thread goes on once no other can, as after a timer or a failed poll.
	Patient bool
	At      *code.Place
	Subject any // what the host waits for
}

// Await blocks the thread, and reports whether what it waits for has come.
func (t *Thread) Await(w *Wait) bool {
	if t.Halt != Running {
		return false
	}
	if w.Ready() {
		return true
	}
	w.At, t.Waiting = t.Here(), w
	steps := t.Steps
	if t.worker.yield(false); t.Halt == Stopped {
		return false
	}
	t.othersSteps += t.Steps - steps
	return w.Ready()
}

// Die ends the path, which fails the job.
func (t *Thread) Die() {
	if t.Halt == Running {
		t.Halt = Dead
	}
}

func (t *Thread) EndRun() { t.Halt, t.over = Stopped, true }

func (t *Thread) restart() {
	t.Again = true
	t.EndRun()
}

func (t *Thread) giveUp(reason string) {
	t.LimitHit(t.Here(), reason)
	t.GaveUp = true
	t.EndRun()
}

// GoBlind notes that code which replay can't see may have done anything.
func (t *Thread) GoBlind() {
	if !t.Effect() {
		return
	}
	t.Effects++
	t.Blind = true
	t.Doubt()
	t.Loosen("code that replay can't see may communicate before it")
	t.AbandonAll()
}

// Communicate notes an effect on other ranks, and reports whether the thread may have one.
func (t *Thread) Communicate() bool {
	for f := t.Frame; f != nil && !f.spoke; f = f.Parent {
		f.spoke, f.Func.loud = true, true
	}
	if !t.Effect() {
		return false
	}
	t.Effects++
	t.Steps += 20
	return true
}

// Exit ends the process with a status, as os.Exit does.
func (t *Thread) Exit(status value.Value) {
	if t.Effect() && t.Assume(value.Equal(status, value.Value{}), true) {
		t.Host.Exiting(t)
		t.Finished = true
		t.Await(&Wait{Ready: func() bool { return false }})
	}
	t.Die()
}
