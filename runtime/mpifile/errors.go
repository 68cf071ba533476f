package mpifile

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"

	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// sentinels are the causes that travel with a failure's text, beside the system's error
// numbers. Programs branch on them, as on a missing checkpoint, so all ranks must see the same.
var sentinels = []error{io.ErrUnexpectedEOF, errs.ErrArgument, errs.ErrBuffer, errs.ErrMismatch}

// A sharedError is one rank's failure, as every rank has it.
type sharedError struct {
	*mpi.RankError
	causes []error
}

func (e *sharedError) Unwrap() []error { return append([]error{e.RankError}, e.causes...) }

// A cause is an error under other words.
type cause struct {
	text string
	err  error
}

func (c *cause) Error() string { return c.text }
func (c *cause) Unwrap() error { return c.err }

// agree returns the error of the lowest rank that has one, or nil. It is collective.
func agree(call *comm.Call, local error) error {
	if local != nil {
		errno, _ := errors.AsType[syscall.Errno](local)
		kinds := 0
		for i, sentinel := range sentinels {
			if errors.Is(local, sentinel) {
				kinds |= 1 << i
			}
		}
		local = fmt.Errorf("%d %d:%v", errno, kinds, local)
	}
	failure, err := call.Agree(local)
	if failure == nil {
		return err
	}
	var errno syscall.Errno
	var kinds int
	numbers, text, _ := strings.Cut(failure.Message, ":")
	fmt.Sscan(numbers, &errno, &kinds)
	shared := &sharedError{RankError: &mpi.RankError{Rank: failure.Rank, Message: text}}
	if errno != 0 {
		shared.causes = append(shared.causes, errno)
	}
	for i, sentinel := range sentinels {
		if kinds&(1<<i) != 0 {
			shared.causes = append(shared.causes, sentinel)
		}
	}
	return shared
}

// exit ends a collective call. A shared error names the rank that failed, and no other.
func exit(call *comm.Call, err error) error {
	if _, ok := err.(*sharedError); ok {
		return call.Leave(fmt.Errorf("%v failed on %w", call.Origin(), err))
	}
	return call.Exit(err)
}

func notRegular(path string) error {
	return fmt.Errorf("%w: %s is not a regular file", errs.ErrArgument, path)
}
