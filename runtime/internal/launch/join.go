package launch

import (
	"context"
	"errors"
	"os"
	"sync/atomic"
	"time"
)

// OutputDelay is how long a client waits between printing why it aborts and asking for it.
// Launchers drop the output that they have not forwarded when they kill a job.
const OutputDelay = 100 * time.Millisecond

// AbortPatience bounds how long Abort waits for a launcher that does not listen.
const AbortPatience = 2 * time.Second

// joined is set once the process has taken its place in a launcher's job.
var joined atomic.Bool

// Join recognises what started this process and joins its job, waiting for the other
// ranks until ctx ends. With no launcher the job has one rank. Under a launcher that
// it can't talk to, Join fails and says what to do.
//
// If the launcher was reached before the error, Join returns the job too. It is then good
// only for Abort. Without a job, exiting with a code other than 0 ends the other ranks.
func Join(ctx context.Context) (*Job, error) {
	if joined.Load() {
		return nil, errors.New("this process has already joined its job; call mpi.Init or mpi.Main once")
	}
	connect, err := recognise(os.Getenv)
	if err != nil {
		return nil, err
	}
	if connect == nil {
		return Single(), nil
	}
	joined.Store(true)
	job, err := connect(ctx)
	if err != nil {
		return job, err
	}
	job.shareCores()
	if job.library = library; library != nil {
		err = library.Start(ctx, job)
	}
	return job, err
}

// Await runs a call to the launcher that can't be interrupted. If ctx ends first,
// Await leaves the call behind and returns a [*MissingError].
func Await(ctx context.Context, call func() error) error {
	done := make(chan error, 1)
	go func() { done <- call() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return new(MissingError)
	}
}
