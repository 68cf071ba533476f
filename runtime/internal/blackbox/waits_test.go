package blackbox_test

import (
	"context"
	"errors"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// answer lets rank 1 receive from rank 0, which sends once wait has returned.
func answer(c *mpi.Comm, wait func()) error {
	if c.Rank() == 1 {
		return recvFromNext(c)
	}
	wait()
	return c.Send(1, 1, 0)
}

// beside is answer, but rank 0 is in a blocking call meanwhile.
func beside(c *mpi.Comm, wait func()) error {
	if c.Rank() == 1 {
		return errors.Join(answer(c, nil), c.Send(1, 0, 0))
	}
	sent := make(chan error, 1)
	go func() { sent <- answer(c, wait) }()
	return errors.Join(recvFromNext(c), <-sent)
}

// TestWaitsThatCanEndAreNoted holds each job until two notes have come, the wanted one among them.
// The watchdog has then looked many times, and would have ended the job if it took the wait for a deadlock.
func TestWaitsThatCanEndAreNoted(t *testing.T) {
	// A program ends soon after the context does, or the timer fires. Neither does by itself.
	type program func(c *mpi.Comm, shown context.Context, timer func(*time.Timer)) error
	until := func(shown context.Context, pause func()) func() {
		return func() {
			for shown.Err() == nil {
				pause()
			}
		}
	}
	tests := map[string]struct {
		program
		want string
	}{
		"computing": {func(c *mpi.Comm, shown context.Context, _ func(*time.Timer)) error {
			return beside(c, until(shown, func() {}))
		}, `may yet act \(running`},
		"sleeping": {func(c *mpi.Comm, shown context.Context, _ func(*time.Timer)) error {
			return answer(c, until(shown, func() { time.Sleep(20 * time.Millisecond) }))
		}, `rank 1: Recv at ` + recvLine() + `.*waiting for rank 0 to send tag 0 \(\S+s so far\)`},
		"ticker": {func(c *mpi.Comm, shown context.Context, _ func(*time.Timer)) error {
			time.Sleep(time.Duration(1-c.Rank()) * 50 * time.Millisecond) // the waits differ in age
			tick := time.Tick(time.Millisecond)
			return beside(c, until(shown, func() { <-tick }))
		}, `still waiting: ranks 0-1`},
		"timer": {func(c *mpi.Comm, _ context.Context, timer func(*time.Timer)) error {
			return answer(c, func() {
				t := time.NewTimer(time.Hour)
				timer(t)
				<-t.C // @timer
			})
		}, `rank 0: not in a blocking MPI call \(waiting for a timer at ` + testkit.Line("timer")},
		"deadline": {func(c *mpi.Comm, shown context.Context, _ func(*time.Timer)) error {
			return beside(c, func() {
				ctx, cancel := context.WithTimeout(shown, time.Hour)
				defer cancel()
				<-ctx.Done()
			})
		}, `may yet act \(waiting for a timer`},
		"timer that cancels": {func(c *mpi.Comm, _ context.Context, timer func(*time.Timer)) error {
			r := c.Irecv(new(int), 1-c.Rank(), 0)
			timer(time.AfterFunc(time.Hour, r.Cancel))
			if _, err := r.Wait(); err != context.Canceled {
				return errors.Join(err, errors.New("the receive was not canceled"))
			}
			return nil
		}, `may yet act \(a timer will call .*Cancel`},
		"context": {func(c *mpi.Comm, shown context.Context, _ func(*time.Timer)) error {
			if err := recvFromNext(c.WithContext(shown)); err != context.Canceled {
				return errors.Join(err, errors.New("the receive was not canceled"))
			}
			return nil
		}, "until its context ends"},
		"Iprobe": {func(c *mpi.Comm, shown context.Context, _ func(*time.Timer)) error {
			until(shown, func() {
				c.Iprobe(0, 5) // @iprobe
				time.Sleep(time.Millisecond)
			})()
			return nil
		}, `ranks 0-1: Iprobe at ` + testkit.Line("iprobe") + `.* in a loop, waiting for rank 0 to send tag 5 \(`},
		"Test": {func(c *mpi.Comm, shown context.Context, _ func(*time.Timer)) error {
			r := c.Irecv(new(int), 1-c.Rank(), 5)
			until(shown, func() { r.Test() })() // @test
			return errors.Join(c.Send(1, 1-c.Rank(), 5), errOf(r.Wait()))
		}, `Test at ` + testkit.Line("test") + `.* in a loop .*\n.*Irecv at .*waits for rank 1 to send tag 5`},
		"heartbeat": {func(c *mpi.Comm, shown context.Context, _ func(*time.Timer)) error {
			beat, err := c.Dup()
			var wg sync.WaitGroup
			defer wg.Wait()
			wg.Go(func() {
				for over := false; !over; time.Sleep(20 * time.Millisecond) {
					over, _ = mpi.AllreduceValue(beat, shown.Err() != nil, mpi.Or)
				}
				c.Send(1, 1-c.Rank(), 0)
			})
			return errors.Join(err, recvFromNext(c))
		}, `ranks 0-1: Recv at ` + recvLine() + `.* so far`},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			shown, show := context.WithCancel(t.Context())
			defer show()
			timers, want := make(chan *time.Timer, 2), regexp.MustCompile(test.want)
			notes, seen, start := 0, false, time.Now()
			config := inprocess.Config{Delay: 6 * time.Millisecond, Warn: func(note string) {
				t.Log(note)
				notes, seen = notes+1, seen || want.MatchString(note)
				// Each note comes much later than the last, so fail rather than wait for hours.
				if !seen && time.Since(start) > 30*time.Second {
					t.Errorf("no note matches %s", want)
				}
				if seen && notes >= 2 || t.Failed() {
					for show(); len(timers) > 0; {
						(<-timers).Reset(0)
					}
				}
			}}
			config.Test(t, 2, func(c *mpi.Comm) error {
				return test.program(c, shown, func(t *time.Timer) { timers <- t })
			})
		})
	}
}
