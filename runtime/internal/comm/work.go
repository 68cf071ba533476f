package comm

import (
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
)

// Work is what a request stands for, when that is more than one message. The request waits
// for one operation of the kind Task or Await, whose Note describes the work to reports.
type Work interface {
	// Finish runs once, in the call that completes the request, with the operation's error.
	// It returns the request's.
	Finish(err error) error
}

// A Receiver is work that receives messages.
type Receiver interface {
	Work
	// Received lists them for the hooks, just before a Finish with no error.
	Received() []hooks.Message
}

// Finish finishes the work whose operation the engine has reported.
func (call *Call) Finish(op *engine.Op, w Work) error {
	if h := call.hooks; h != nil && h.Receive != nil && op.Err == nil {
		if r, ok := w.(Receiver); ok {
			for _, m := range r.Received() {
				h.Receive(call.span, op.Call, m)
			}
		}
	}
	return w.Finish(op.Err)
}
