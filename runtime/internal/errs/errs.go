// Package errs holds the sentinel errors that package mpi exports, so that the
// layers below it can wrap them.
package errs

import "errors"

// The sentinels. Package mpi documents what each one means.
var (
	ErrArgument  = errors.New("mpi: invalid argument")
	ErrBuffer    = errors.New("mpi: invalid buffer")
	ErrType      = errors.New("mpi: element types differ")
	ErrTruncated = errors.New("mpi: message truncated")
	ErrMismatch  = errors.New("mpi: collective mismatch")
	ErrEpoch     = errors.New("mpi: window used out of turn")
	ErrRace      = errors.New("mpi: race on a window")
	ErrDeadlock  = errors.New("mpi: deadlock")
	ErrPeerLost  = errors.New("mpi: peer lost")
	ErrAborted   = errors.New("mpi: job aborted")
	ErrClosed    = errors.New("mpi: use after Free or Finalize")
)
