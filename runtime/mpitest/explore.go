package mpitest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mpivet/mpivet/internal/settings"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	schedules = 32
	// A schedule fixes delays and choices but not Go's scheduler, so a replay may take several runs.
	replays = 20
)

// Explore runs fn as [Run] does, many times: with and without buffering, and with seeded delays
// and orders of wildcard matches. It finds what one strict run can't, such as a message that
// overtakes another of a different tag, or a program that expects one rank to be first.
//
// It stops at the first run that fails the test, and prints the setting of MPIVET_EXPLORE
// that replays that run. Each run must start from the same state, so fn should make its own.
func Explore(t testing.TB, n int, fn func(world *mpi.Comm) error) {
	t.Helper()
	replay, err := settings.Explore.Get()
	switch {
	case err != nil:
		t.Fatalf("mpitest.Explore: %v", err)
		return
	case n < 1:
		t.Fatalf("mpitest.Explore needs at least one rank, not %d", n)
		return
	}
	runs, failedBefore := schedules, t.Failed()
	if replay > 0 {
		runs = replays
	}
	for i := range runs {
		s := schedule{number: cmp.Or(replay, i+1), ranks: n}
		out := inprocess.Config{Strict: s.strict(), Hooks: s.hooks}.Run(n, fn)
		if out.Skipped(t) {
			t.SkipNow()
		}
		advice := fmt.Sprintf("That was run %d, with %v. To replay it, set %s=%[1]d.", s.number, s, settings.Explore.Name)
		switch {
		case out.Cause != nil:
			t.Fatalf("the job failed:\n%v\n%s", out, advice)
			return
		case t.Failed() && !failedBefore:
			t.Fatalf("a rank failed the test.\n%s", advice)
			return
		}
	}
}

// A schedule is one way to run a job. Its number, from 1, decides all of it.
type schedule struct{ number, ranks int }

func (s schedule) strict() bool { return s.number%2 == 1 }

// round counts the pairs of a strict and a buffered run. The first has no delays. After it, rounds
// in which the next rank is slow alternate with rounds in which any rank may be.
func (s schedule) round() int { return (s.number - 1) / 2 }

func (s schedule) slowRank() (rank int, ok bool) { return s.round() / 2 % s.ranks, s.round()%2 == 1 }

func (s schedule) String() string {
	sends := "buffered sends"
	if s.strict() {
		sends = "sends that wait for their receives"
	}
	if rank, ok := s.slowRank(); ok {
		return fmt.Sprintf("%s and a slow rank %d", sends, rank)
	} else if s.round() > 0 {
		return sends + " and random delays"
	}
	return sends + " and no delays"
}

// hooks returns what delays a rank's calls, and settles its choices.
func (s schedule) hooks(rank int) *hooks.Hooks {
	if s.round() == 0 {
		return nil
	}
	delays, choices := s.dice(2*rank), s.dice(2*rank+1)
	slow, oneIsSlow := s.slowRank()
	var calls atomic.Int64
	return &hooks.Hooks{
		Choose: choices.roll,
		Enter: func(call site.Call) hooks.Span {
			if oneIsSlow && rank != slow || call.Name == "Dup" || call.Name == "Free" || call.Name == "Finalize" {
				return 0
			}
			// Delays thin out, so that a long job has some in every phase and yet few in all.
			const early = 8
			if delays.roll(int(calls.Add(1))) < early && (oneIsSlow || delays.roll(3) == 0) {
				time.Sleep(time.Duration(1+delays.roll(2)) * time.Millisecond)
			}
			return 0
		},
	}
}

// dice give seeded numbers to any of a rank's goroutines.
type dice struct {
	mu     sync.Mutex
	random *rand.Rand
}

func (s schedule) dice(stream int) *dice {
	return &dice{random: rand.New(rand.NewPCG(uint64(s.number), uint64(stream)))}
}

// roll returns a number from 0 to n-1.
func (d *dice) roll(n int) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.random.IntN(n)
}
