package watch

import (
	"fmt"
	"os"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/goroutines"
)

// The variables that set a [Config]. Rank 0's values hold for the job.
const (
	ModeVar  = "MPIVET_DEADLOCK"
	DelayVar = "MPIVET_DEADLOCK_DELAY"
)

// A Mode says what to do about a deadlock.
type Mode string

// The modes.
const (
	Abort Mode = "abort" // print the picture and fail every call
	Print Mode = "print" // only print the picture
	Off   Mode = "off"   // do not look
)

// DefaultDelay gives timers, which can't be seen, as long as a report within 5 s allows.
const DefaultDelay = 3 * time.Second

// A Config holds a Watcher's settings.
type Config struct {
	Mode Mode
	// Delay is how long a standstill lasts before it is reported.
	Delay time.Duration
	// Test is the job's share of the goroutines, if it runs inside a test.
	Test *goroutines.Scope
	// Report shows a picture, which is fatal if the job is about to fail for it.
	Report func(picture string, fatal bool)
}

// FromEnvironment returns the settings that the user asks for, with reports going to standard error.
func FromEnvironment() (Config, error) {
	c := Config{Mode: Abort, Delay: DefaultDelay, Report: func(picture string, _ bool) { fmt.Fprint(os.Stderr, picture) }}
	switch mode := Mode(os.Getenv(ModeVar)); mode {
	case "":
	case Abort, Print, Off:
		c.Mode = mode
	default:
		return c, fmt.Errorf("%s=%q is not %s, %s or %s", ModeVar, mode, Abort, Print, Off)
	}
	if text := os.Getenv(DelayVar); text != "" {
		var err error
		if c.Delay, err = time.ParseDuration(text); err != nil || c.Delay <= 0 {
			return c, fmt.Errorf("%s=%q is not a positive duration such as 500ms or 1m", DelayVar, text)
		}
	}
	return c, nil
}

// tick is the time between rank 0's looks at the job.
func (c Config) tick() time.Duration {
	tick := c.Delay / 12
	if c.Test != nil {
		tick /= 3
	}
	return max(tick, time.Millisecond)
}
