package mpi

import (
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/comm"
)

// A Request is a nonblocking operation. Every request must be completed, by Wait, WaitAll,
// WaitAny or a Test that says done. After that, and if it is nil, waiting on it is harmless
// and gives the same result again.
type Request comm.Request

// Then adds a last step to r and returns r, for wrappers that decode what was received.
// The call that completes r runs f once, with r's result, and f's result becomes r's error.
// f must not use r.
func (r *Request) Then(f func(Status, error) error) *Request {
	return (*Request)((*comm.Request)(r).Then(func(status comm.Status, err error) error { return f(Status(status), err) }))
}

// Wait blocks until r is complete, or the context of the communicator that started it ends.
// The status means something only for a receive.
func (r *Request) Wait() (Status, error) {
	status, err := (*comm.Request)(r).Wait()
	return Status(status), err
}

// Test reports whether r is complete, and if so returns what Wait would.
func (r *Request) Test() (Status, bool, error) {
	status, done, err := (*comm.Request)(r).Test()
	return Status(status), done, err
}

// Cancel tries to withdraw a send or a receive, and does nothing to a collective. Wait must still
// follow, and returns either the finished operation's result or [context.Canceled].
func (r *Request) Cancel() {
	(*comm.Request)(r).Cancel()
}

// WaitAll completes all the requests, even if some fail, and joins their errors.
// Afterwards each one's Wait returns its own status and error at once.
func WaitAll(reqs ...*Request) error {
	return comm.WaitAll(internalRequests(reqs))
}

// WaitAny completes one of the requests, and returns its index and what its Wait would.
// It skips those that are nil or already completed, and returns [Undefined] if none is left.
func WaitAny(reqs ...*Request) (int, Status, error) {
	index, status, err := comm.WaitAny(internalRequests(reqs))
	return index, Status(status), err
}

// internalRequests converts a slice as (*comm.Request)(r) does one element.
func internalRequests(reqs []*Request) []*comm.Request {
	return *(*[]*comm.Request)(unsafe.Pointer(&reqs))
}
