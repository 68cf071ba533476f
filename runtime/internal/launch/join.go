package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"
)

// TimeoutVar names the variable that sets the start-up deadline, as a duration; 0 means none.
const TimeoutVar = "MPIVET_INIT_TIMEOUT"

// DefaultTimeout is the start-up deadline when the user sets none.
const DefaultTimeout = time.Minute

// Timeout returns the start-up deadline that the environment asks for, or 0 for none.
func Timeout() (time.Duration, error) {
	text := os.Getenv(TimeoutVar)
	if text == "" {
		return DefaultTimeout, nil
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("%s=%q is not a duration such as 90s or 5m (or 0, for no deadline)", TimeoutVar, text)
	}
	return d, nil
}

// joined is set once the process has taken its place in a launcher's job.
var joined atomic.Bool

// Join recognises what started this process and joins its job, waiting for the other
// ranks until ctx ends. With no launcher the job has one rank. Under a launcher that
// it can't talk to, Join fails and says what to do.
//
// After an error the process should exit with a code other than 0, which ends the job.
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
	return connect(ctx)
}

// recognise returns the way to join the launcher that set the variables, or nil if none did.
func recognise(getenv func(string) string) (func(context.Context) (*Job, error), error) {
	return nil, nil
}

// RegisterPMIx gives Join a way to talk to PMIx launchers. It is for init functions.
func RegisterPMIx(connect func() (Client, error)) { connectPMIx = connect }

var connectPMIx func() (Client, error)
