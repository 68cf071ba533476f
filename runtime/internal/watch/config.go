package watch

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/mpivet/mpivet/internal/settings"
	"github.com/mpivet/mpivet/runtime/internal/goroutines"
)

// A Mode says what to do about a deadlock.
type Mode string

// The modes.
const (
	Abort Mode = "abort" // print the picture and fail every call
	Print Mode = "print" // only print the picture
	Off   Mode = "off"   // do not look
)

// A Config holds a Watcher's settings. Rank 0's hold for the job.
type Config struct {
	Mode Mode
	// Delay is how long a standstill lasts before it is reported.
	Delay time.Duration
	// Test is the job's share of the goroutines, if it runs inside a test.
	Test *goroutines.Scope
	// Report shows a picture, which is fatal if the job is about to fail for it.
	Report func(picture string, fatal bool)
	// Record, if set, gets each picture too, under a name such as "deadlock".
	Record func(name, picture string, graph any)
}

// FromEnvironment returns the settings that the user asks for, with reports going to standard error.
func FromEnvironment() (Config, error) {
	mode, modeErr := settings.Deadlock.Get()
	delay, delayErr := settings.DeadlockDelay.Get()
	report := func(picture string, _ bool) { fmt.Fprint(os.Stderr, picture) }
	return Config{Mode: Mode(mode), Delay: delay, Report: report}, cmp.Or(modeErr, delayErr)
}

// tick is the time between rank 0's looks at the job.
func (c Config) tick() time.Duration { return max(c.deadlockDelay()/12, time.Millisecond) }

// deadlockDelay is how long a standstill lasts before a proven deadlock ends it.
func (c Config) deadlockDelay() time.Duration {
	if c.Test != nil {
		return c.Delay / 3
	}
	return c.Delay
}
