// Package settings is the table of the environment variables that the runtime reads.
// Each is named, given a default, described and parsed here alone.
package settings

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The settings, in the order in which they are listed.
var (
	Strict = define("MPIVET_STRICT", "0", flag,
		"1 makes every send wait for its receive, and every collective synchronize")
	Transport = define("MPIVET_TRANSPORT", "", text,
		"the transports to use, as shm,tcp, or to leave out, as ^shm")
	Collectives = define("MPIVET_COLLECTIVES", "", text,
		"the algorithms to use, as bcast.tree, or to leave out, as ^ring")
	Deadlock = define("MPIVET_DEADLOCK", "abort", oneOf("abort", "print", "off"),
		"what to do about a deadlock: abort, print or off")
	DeadlockDelay = define("MPIVET_DEADLOCK_DELAY", "3s", duration(1, math.MaxInt64, "a positive duration such as 500ms or 1m"),
		"how long a standstill lasts before it is reported")
	Explore = define("MPIVET_EXPLORE", "0", count("the number of a run"),
		"the one run that mpitest.Explore replays; 0 is all")
	Profile = define("MPIVET_PROFILE", "0", flag,
		"1 shows at the job's end where its time went")
	Trace = define("MPIVET_TRACE", "", text,
		"the file to which a timeline of all ranks' calls is written")
	InitTimeout = define("MPIVET_INIT_TIMEOUT", "1m", duration(0, math.MaxInt64, "a duration such as 90s or 5m (or 0, for no deadline)"),
		"how long start-up waits for all ranks; 0 is for ever")
	Launcher = define("MPIVET_LAUNCHER", "", text,
		"none makes each process of another launcher a job of one rank")
	TCPInterface = define("MPIVET_TCP_INTERFACE", "", text,
		"the interfaces or subnets to use between hosts, or after ^ to leave out")
	TCPTimeout = define("MPIVET_TCP_TIMEOUT", "15s", duration(2*time.Second, 24*time.Hour, "a duration from 2s to 24h"),
		"how long a host may be silent before its ranks are lost")
	LibMPI = define("MPIVET_LIBMPI", "", text,
		"the MPI library of the native transport, in place of the launcher's")
	LibPMIx = define("MPIVET_LIBPMIX", "", text,
		"the PMIx library, in place of the launcher's")
)

// An Entry describes a setting.
type Entry struct {
	Name    string `json:"name"`
	Default string `json:"default"`
	Summary string `json:"summary"`
}

var entries []Entry

// All returns the entries of all settings.
func All() []Entry { return slices.Clone(entries) }

// Text returns the value in the environment, or else the default.
func (e Entry) Text() string { return cmp.Or(os.Getenv(e.Name), e.Default) }

// A Setting is a variable whose values are of type T.
type Setting[T any] struct {
	Entry
	parser[T]
}

type parser[T any] struct {
	parse func(string) (T, bool)
	valid string // what it accepts
}

func define[T any](name, byDefault string, p parser[T], summary string) Setting[T] {
	e := Entry{name, byDefault, summary}
	entries = append(entries, e)
	return Setting[T]{e, p}
}

// Get returns the value in the environment, or else the default. An error says what is valid.
func (s Setting[T]) Get() (T, error) {
	value, ok := s.parse(s.Text())
	if !ok {
		return value, fmt.Errorf("%s=%q is not %s", s.Name, s.Text(), s.valid)
	}
	return value, nil
}

var text = parser[string]{parse: func(s string) (string, bool) { return s, true }}

var flag = parser[bool]{func(s string) (bool, bool) {
	on, err := strconv.ParseBool(s)
	return on, err == nil
}, "1 or 0"}

func count(valid string) parser[int] {
	return parser[int]{func(s string) (int, bool) {
		n, err := strconv.Atoi(s)
		return n, err == nil && n >= 0
	}, valid}
}

func oneOf(words ...string) parser[string] {
	last := len(words) - 1
	return parser[string]{func(s string) (string, bool) { return s, slices.Contains(words, s) },
		strings.Join(words[:last], ", ") + " or " + words[last]}
}

func duration(least, most time.Duration, valid string) parser[time.Duration] {
	return parser[time.Duration]{func(s string) (time.Duration, bool) {
		d, err := time.ParseDuration(s)
		return d, err == nil && least <= d && d <= most
	}, valid}
}
