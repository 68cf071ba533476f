package engine

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/transport"
)

// A Deferred is the Note of a task whose work has yet to begin. Exactly one of its methods
// is called, and leads to [Engine.Finish].
type Deferred interface {
	// Run does the work in a call that is waiting for the task.
	Run(waiter site.Call)
	// Launch starts a goroutine that does the work. It runs with the engine locked.
	Launch()
}

// Defer starts a task whose Note is a [Deferred]. If the next thing that this rank waits or polls
// for is that task, its waiter does the work. Otherwise, and after a tick at most, it is launched.
func (e *Engine) Defer(task *Op) {
	e.lock()
	e.start(task, transport.Absent, nil)
	e.deferred, e.active = append(e.deferred, task), true
	e.rouse()
	e.unlock()
}

// launchDeferred must come before anything that could wait for a deferred task's work.
func (e *Engine) launchDeferred() {
	for i, task := range e.deferred {
		task.Note.(Deferred).Launch()
		e.deferred[i] = nil
	}
	e.deferred = e.deferred[:0]
}

// runIfDeferred does the work of a task that is deferred, without the mutex.
func (e *Engine) runIfDeferred(call *site.Call, task *Op) {
	if i := slices.Index(e.deferred, task); i >= 0 {
		e.deferred = slices.Delete(e.deferred, i, i+1)
		work := task.Note.(Deferred)
		e.unlock()
		work.Run(*call)
		e.lock()
	}
}
