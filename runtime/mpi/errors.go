package mpi

import (
	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// The kinds of error, for [errors.Is]. A call that a context or [Request.Cancel] ends
// returns the context's error instead.
var (
	// ErrArgument is a nil communicator, an Op that doesn't suit, a bad setting,
	// or a rank, root, tag or count out of range.
	ErrArgument = errs.ErrArgument
	// ErrBuffer is a value that can't hold a message, or memory that another operation is using.
	ErrBuffer = errs.ErrBuffer
	// ErrType says that sender and receiver disagree on the layout of an element.
	ErrType = errs.ErrType
	// ErrTruncated says that a message was longer than its receive buffer.
	ErrTruncated = errs.ErrTruncated
	// ErrMismatch says that ranks disagree on a collective, or that Finalize found
	// requests or messages left behind.
	ErrMismatch = errs.ErrMismatch
	// ErrEpoch is an access to a window with no Fence before it and no lock on its target, a second lock on
	// one target, an Unlock with no lock, or a Free with a lock held or an access not completed.
	ErrEpoch = errs.ErrEpoch
	// ErrRace says that two accesses to an element of a window race. Only strict mode looks for that.
	ErrRace = errs.ErrRace
	// ErrDeadlock says that all ranks wait and nothing can end their waits.
	ErrDeadlock = errs.ErrDeadlock
	// ErrPeerLost says that a rank ended without Finalize, or can no longer be reached.
	ErrPeerLost = errs.ErrPeerLost
	// ErrAborted says that a rank or the launcher has ended the job.
	ErrAborted = errs.ErrAborted
	// ErrClosed is the use of a communicator after Free or Finalize.
	ErrClosed = errs.ErrClosed
)
