package timers

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func ring() {}

// count returns the number of timers that will call a function, and of the goroutines that wait for any.
func count(t *testing.T, function string) (calls, waiters int) {
	t.Helper()
	all, err := Pending()
	for err == errChanging {
		all, err = Pending()
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, timer := range all {
		if waiters += len(timer.Waiters); strings.Contains(timer.Func, function) {
			calls++
		}
	}
	return calls, waiters
}

// expect looks until it sees what is wanted, since goroutines take a moment to block.
func expect(t *testing.T, function string, wantCalls, wantWaiters int) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; runtime.Gosched() {
		calls, waiters := count(t, function)
		if calls == wantCalls && waiters == wantWaiters {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%d calls of %s and %d waiters, want %d and %d", calls, function, waiters, wantCalls, wantWaiters)
		}
	}
}

func TestFunctionsOnEveryProcessor(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, n := range []int{1, 2, 64, 3} {
		runtime.GOMAXPROCS(n)
		set := make([]*time.Timer, 500)
		var wg sync.WaitGroup
		for i := range set {
			wg.Go(func() { set[i] = time.AfterFunc(time.Hour, ring) })
		}
		wg.Wait()
		expect(t, "timers.ring", len(set), 0)
		for timer := range slices.Values(set) {
			timer.Stop()
		}
		expect(t, "timers.ring", 0, 0)
	}
}

func TestChannelsCountOnlyWhileAwaited(t *testing.T) {
	ticker, done := time.NewTicker(time.Hour), make(chan struct{})
	defer ticker.Stop()
	expect(t, "timers.", 0, 0)
	for _, c := range []<-chan time.Time{ticker.C, ticker.C, time.After(time.Hour)} {
		go func() {
			select {
			case <-c:
			case <-done:
			}
		}()
	}
	expect(t, "timers.", 0, 3)
	close(done)
	expect(t, "timers.", 0, 0)
}

func TestContexts(t *testing.T) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	expect(t, "context.", 0, 0)
	go func() { <-ctx.Done() }()
	expect(t, "context.", 0, 1)
	stop := context.AfterFunc(ctx, ring)
	expect(t, "context.", 1, 0)
	stop()
	expect(t, "context.", 0, 1)
	cancel()
	expect(t, "context.", 0, 0)
}

func TestBubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		defer time.AfterFunc(time.Hour, ring).Stop()
		if calls, _ := count(t, "timers.ring"); calls != 1 {
			t.Errorf("%d timers, want 1", calls)
		}
	})
}
