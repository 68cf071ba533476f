package goroutines

import (
	"slices"
	"strings"
)

// A Census sums up what the user's goroutines outside blocking MPI calls are doing.
// Each field describes one such goroutine, as in "sleep at main.go:31", or is empty if there is none.
type Census struct {
	Active    string // computing, asleep, or waiting for the outside world
	OnChannel string // waiting for another goroutine, or for a timer
	OnLock    string // waiting for another goroutine
}

// runtimePath starts the import paths of the MPI runtime.
const runtimePath = "github.com/mpivet/mpivet/runtime/"

// Count takes a census of the scope. Goroutines that wait on a channel under the function
// parked are in a blocking MPI call, and are left out, as is the caller.
func (s *Scope) Count(parked string) Census {
	all := All()
	var c Census
	var helper string
	for g, relation := range s.relations(all) {
		if g.ID == all[0].ID || relation == stranger || g.serves() || g.State == "chan receive" && g.calls(parked) {
			continue
		}
		if relation == member {
			c.add(g)
		} else if g.State == "running" || g.State == "runnable" {
			helper = g.String()
		}
	}
	// A goroutine of the job may be waiting for the work of a bystander.
	if c.Active == "" && c != (Census{}) {
		c.Active = helper
	}
	return c
}

func (c *Census) add(g Goroutine) {
	field := &c.Active
	switch g.State {
	case "chan receive", "chan send", "select":
		field = &c.OnChannel
	case "sync.WaitGroup.Wait", "sync.Cond.Wait", "sync.Mutex.Lock", "sync.RWMutex.Lock", "sync.RWMutex.RLock", "coroutine", forever:
		field = &c.OnLock
	}
	// Inside the runtime, a goroutine may be waiting for one of those that serve it.
	if inRuntime(g.innermost(false).Function) {
		field = &c.Active
	}
	if *field == "" {
		*field = g.String()
	}
}

func (g Goroutine) calls(function string) bool {
	return slices.ContainsFunc(g.Stack, func(f Frame) bool { return f.Function == function })
}

// serves reports whether the goroutine never runs the user's code: it moves
// the runtime's bytes, relays signals or writes a profile.
func (g Goroutine) serves() bool {
	starter := g.starter()
	switch packageOf(starter) {
	case "os/signal", "runtime/pprof", "runtime/trace":
		return true
	case runtimePath + "mpi", runtimePath + "mpitest", runtimePath + "internal/coll", runtimePath + "internal/inprocess":
		return false // these start ranks and nonblocking collectives
	}
	return inRuntime(starter)
}

// starter returns the function that started the goroutine or, where
// a WaitGroup or a timer did that for it, the one that it was given to run.
func (g Goroutine) starter() string {
	function := g.Creator
	for _, f := range slices.Backward(g.Stack) {
		if pkg := packageOf(function); pkg != "sync" && pkg != "time" {
			break
		}
		function = f.Function
	}
	return function
}

// inRuntime reports whether a function is part of the MPI runtime, and not of its tests.
func inRuntime(function string) bool {
	pkg := packageOf(function)
	return strings.HasPrefix(pkg, runtimePath) && !strings.HasSuffix(pkg, "_test")
}

// innermost returns the innermost frame outside the packages that make goroutines wait,
// and outside the MPI runtime too if users is set.
func (g Goroutine) innermost(users bool) Frame {
	for _, f := range g.Stack {
		switch pkg := packageOf(f.Function); {
		case pkg == "runtime", pkg == "sync", pkg == "time", pkg == "syscall", pkg == "os", pkg == "net":
		case strings.HasPrefix(pkg, "internal/"), strings.HasPrefix(pkg, "golang.org/x/sync/"), strings.HasPrefix(pkg, "golang.org/x/sys/"):
		case users && inRuntime(f.Function):
		default:
			return f
		}
	}
	return Frame{}
}

// String says what the goroutine is doing and where.
func (g Goroutine) String() string {
	state := g.State
	if state == "runnable" || state == "preempted" {
		state = "running"
	}
	if site := g.innermost(true).Site; site != "" {
		return state + " at " + site
	}
	return state
}
