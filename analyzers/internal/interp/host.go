package interp

import (
	"math"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Host gives meaning to the calls by which processes affect each other. Its
// methods run on the thread that they are given, and may block it or end it.
type Host interface {
	// Call carries out a call that the machine's library says is the host's.
	Call(t *Thread, c *Invocation) value.Value
	// Accessed hears of each use of an object that has watchers.
	Accessed(t *Thread, r value.Region, u Use)
	// Harmless reports whether such a use is none of the watchers' concern, at whatever index.
	Harmless(t *Thread, r value.Region, u Use) bool
	// Resliced hears of a slice that is cut to a length whose origin has a source.
	Resliced(t *Thread, s *value.Slice, length value.Value)
	// Examined hears that a tracked value has met its case in a type switch or an assertion, or has passed a switch unhandled.
	Examined(t *Thread, box *value.Iface, handled bool)
	// Guessing hears of a hunch before it counts.
	Guessing(t *Thread, h *hunch.Hunch)
	// Returning hears, in a traced run, that a call which has communicated has returned at a place.
	Returning(t *Thread, at *code.Place, result value.Value)
	// Exiting hears that a process ends with success, without running its deferred calls.
	Exiting(t *Thread)
	// Obligations returns how many the process has open, and how many it has had in all.
	Obligations(k *Process) (open, ever int)
	// Abandon stops following those among the process's first n obligations that are open.
	Abandon(t *Thread, n int)
	// Shared reports whether a resource is open, and all processes have their part in it.
	Shared(r memory.Resource) bool
	// Stuck hears that no thread can move, and reports whether one now can.
	Stuck() bool
}

// A Library says what names outside the program's code mean.
type Library interface {
	// Function returns the model of a function, or what the host knows of it, or neither.
	// If the function has code, that is fn.
	Function(name string, fn *code.Func) (m Model, hosted any)
	// Foreign stands in for a function with neither code nor a meaning.
	Foreign(t *Thread, c *Invocation) value.Value
	// Variable returns what a variable holds whose initializer has not run, given an unknown for it.
	Variable(t *Thread, name string, v value.Value) value.Value
}

// An Obligation is a resource that the program must complete.
type Obligation interface {
	memory.Resource
	Obliges()
}

// A Proxy is a handle by which a model stands in for a value with methods.
type Proxy interface {
	CallMethod(t *Thread, name string, c *Invocation) value.Value
	memory.Holder
}

// Owes reports whether the process has an open obligation.
func (k *Process) Owes() bool {
	open, _ := k.Host.Obligations(k)
	return open > 0
}

func (t *Thread) AbandonAll() { t.Host.Abandon(t, math.MaxInt) }
