package engine

import (
	"math/bits"
	"math/rand/v2"
	"runtime"
	"time"
)

const (
	// spinTime is how long a goroutine polls in vain before it parks: several times
	// what waking costs, so that two ranks that have both parked get back into step.
	spinTime = 500 * time.Microsecond
	// inProcessSpinTime is shorter because goroutines wake each other cheaply.
	inProcessSpinTime = 10 * time.Microsecond
	// burst is the number of polls between two yields when a rank has a core to itself.
	burst = 512
	// peeks is how often a shortcut looks for its message, which takes about as long as a burst.
	peeks = 2 * burst
	// pollsPerTest bounds the work of a call that doesn't wait.
	pollsPerTest = 256
	// slowEvery is how many polls of the fast routes go with one of the slow.
	slowEvery = 16
	// busyYield is the time beyond which a yield must have let another thread run.
	busyYield = 2 * time.Microsecond
	// crowdedFor is the number of yields for which that is remembered.
	crowdedFor = 4
	// longYield is the time, for each rank on the core, beyond which a yield has given whole time slices
	// to other work. A rank that sleeps gets its core back sooner, so after four such yields among
	// the last eight it parks instead of yielding, for shunFactor times what the last cost.
	longYield  = time.Millisecond
	shunFactor = 32
	// maxTurns is the number of short yields in a row after which a rank looks for a core of its own.
	maxTurns = 64
	// tick is how often the background goroutine looks in while callers are active,
	// and parkedTick the same while others are parked.
	tick       = 5 * time.Millisecond
	parkedTick = time.Millisecond
)

// pacing is the state that decides who polls, and how eagerly.
type pacing struct {
	spinners    int
	parked      []*waiter
	idleWaiters []*waiter
	loops       []loop
	active      bool          // a caller has polled since the background goroutine last looked
	asleep      bool          // the background goroutine waits for the armed transports, with no tick
	crowded     int           // above 0 while other threads want this core
	longYields  uint8         // a bit for each of the last yields
	shunUntil   time.Duration // the end of the time without yields
	turnsTaken  int           // the last yields in a row that were short, on a shared core
	perCore     int           // the ranks of this host for each core, rounded up
	inProcess   bool
	oneThread   bool // GOMAXPROCS is 1
	emptyPolls  int  // the calls of Test and Try in a row that found nothing
}

var epoch = time.Now()

func now() time.Duration { return time.Since(epoch) }

// progress polls the transports, the slow ones only if thorough, and sends what it can.
// It reports whether it did anything.
func (e *Engine) progress(thorough bool) (moved bool) {
	if e.closed {
		return false
	}
	for _, r := range e.routes {
		if (thorough || !r.slow) && r.Poll((*sink)(e)) {
			moved = true
		}
	}
	if e.err != nil {
		e.takeMemoryBack()
	}
	return e.pushIfAny() || moved
}

// poll is progress made by a call that doesn't wait.
func (e *Engine) poll() {
	e.launchDeferred()
	e.active = true
	for i := 0; i < pollsPerTest && e.progress(true); i++ {
	}
}

// afterPoll ends a call that doesn't wait. Such calls are often made in a loop,
// which must let the ranks and goroutines that it waits for run.
func (e *Engine) afterPoll(found bool) {
	if e.emptyPolls++; found {
		e.emptyPolls = 0
	} else if e.inProcess || e.crowded > 0 || e.emptyPolls%64 == 0 {
		e.yield(false)
	}
}

// spin polls until one of ops is complete, and reports false if it gave up.
func (e *Engine) spin(ops []*Op) bool {
	e.launchDeferred()
	e.active = true
	e.spinners++
	defer func() { e.spinners-- }()
	patience := spinTime
	if e.inProcess {
		patience = inProcessSpinTime
	}
	var deadline time.Duration
	for seen := e.completions; ; {
		polls, moved := burst, false
		if e.crowded > 0 || e.spinners > 1 || e.inProcess || ops[0].Kind == Task {
			polls = 1
		}
		for i := 0; i < polls && (i == 0 || e.contended.Load() == 0); i++ {
			moved = e.progress(i%slowEvery == 0) || moved
			if e.completions != seen {
				if seen = e.completions; firstDone(ops) >= 0 {
					return true
				}
			}
		}
		e.followContext(ops[0])
		// With company, what moves may be for others, and no reason to stay.
		if t := now(); t < e.shunUntil && !moved {
			return false
		} else if t < e.shunUntil {
			e.giveWay()
			continue
		} else if deadline == 0 || moved && e.spinners == 1 && len(ops) == 1 {
			deadline = t + patience
		} else if t > deadline {
			return false
		}
		e.yield(ops[0].Kind == Task)
	}
}

// yield releases the mutex and lets others run: goroutines if any are known to need
// this thread, and then other processes.
func (e *Engine) yield(toGoroutines bool) {
	// Gosched wakes an idle thread, which takes time from the other ranks, so it is not the rule.
	toGoroutines = toGoroutines || e.inProcess || e.oneThread || e.spinners > 1 || e.contended.Load() != 0
	e.unlock()
	if toGoroutines {
		runtime.Gosched()
	}
	var took time.Duration
	if !e.inProcess {
		start := now()
		yieldCore()
		took = now() - start
	}
	e.lock()
	e.learnFrom(took)
}

// learnFrom adapts the pacing to the time that a yield took.
func (p *pacing) learnFrom(took time.Duration) {
	if took > busyYield {
		p.crowded = crowdedFor
	} else if p.crowded > 0 {
		p.crowded--
	}
	long := took > time.Duration(p.perCore)*longYield
	if p.longYields <<= 1; long {
		if bits.OnesCount8(p.longYields) >= 3 {
			p.shunUntil = now() + min(shunFactor*took, time.Second)
		}
		p.longYields |= 1
	}
	// Two ranks that yield to each other look content to the kernel, which is slow to part them.
	// Chance keeps both from leaving at once.
	if p.turnsTaken++; p.crowded == 0 || long {
		p.turnsTaken = 0
	} else if p.perCore == 1 && p.turnsTaken > maxTurns && rand.N(maxTurns) == 0 {
		p.turnsTaken = 0
		leaveCore()
	}
}

// sharesCore reports whether other threads want this core, and for more than a moment.
func (p *pacing) sharesCore() bool {
	return p.crowded > 0 && (p.perCore > 1 || p.turnsTaken > 4*crowdedFor || p.longYields != 0)
}

// arm asks the transports to wake the background goroutine, or reports false if they have work.
func (e *Engine) arm() bool {
	for _, r := range e.routes {
		if !e.closed && !r.Arm() {
			return false
		}
	}
	return true
}

// Wake answers [transport.Transport.Arm].
func (e *Engine) Wake() {
	select {
	case e.wake <- struct{}{}:
	default:
	}
}

// background makes progress while no caller does, until the engine closes.
func (e *Engine) background() {
	timer := time.NewTimer(tick)
	defer timer.Stop()
	for {
		e.lock()
		nap, closed := e.serve(), e.closed
		e.mu.Unlock()
		switch {
		case closed:
			return
		case nap == 0:
			timer.Stop()
		default:
			timer.Reset(nap)
		}
		select {
		case <-e.wake:
		case <-timer.C:
		}
	}
}

// serve does the background goroutine's work, and returns how long it may sleep,
// or 0 if it will be woken.
func (e *Engine) serve() time.Duration {
	e.asleep = false
	for {
		e.launchDeferred()
		if e.spinners > 0 && len(e.parked) > 0 {
			return parkedTick
		}
		if e.spinners > 0 {
			return tick
		}
		if e.progress(true) {
			e.giveWay()
			continue
		}
		if e.active && len(e.parked) == 0 {
			e.active = false
			return tick
		}
		if e.arm() {
			e.asleep = true
			return 0
		}
		e.giveWay()
	}
}
