package goroutines_test

import (
	"io"
	"iter"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/goroutines"
)

const parked = "github.com/mpivet/mpivet/runtime/internal/goroutines_test.park"

//go:noinline
func park(done <-chan struct{}) { <-done }

// start runs f in a goroutine until the test ends.
func start(t *testing.T, f func(done <-chan struct{})) {
	done, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		f(done)
	}()
	t.Cleanup(func() {
		close(done)
		<-ended
	})
}

// settle takes censuses until one has the wanted states, as goroutines take a moment to block.
func settle(t *testing.T, scope *goroutines.Scope, want goroutines.Census) goroutines.Census {
	t.Helper()
	state := func(s string) string { return strings.Split(s, " at ")[0] }
	for deadline := time.Now().Add(30 * time.Second); ; runtime.Gosched() {
		c := scope.Count(parked)
		if (goroutines.Census{Active: state(c.Active), OnChannel: state(c.OnChannel), OnLock: state(c.OnLock)}) == want {
			return c
		}
		if time.Now().After(deadline) {
			t.Fatalf("the census is %+v, want %+v", c, want)
		}
	}
}

func spin(done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		default:
			runtime.Gosched()
		}
	}
}

func nap(done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		default:
			time.Sleep(5 * time.Millisecond)
		}
	}
}

func TestStates(t *testing.T) {
	tests := map[string]struct {
		body func(done <-chan struct{})
		want goroutines.Census
	}{
		"in MPI":  {park, goroutines.Census{}},
		"running": {spin, goroutines.Census{Active: "running"}},
		"asleep":  {nap, goroutines.Census{Active: "sleep"}},
		"channel": {func(done <-chan struct{}) { <-done }, goroutines.Census{OnChannel: "chan receive"}},
		"wait group": {func(done <-chan struct{}) {
			var wg sync.WaitGroup
			wg.Go(func() { park(done) })
			wg.Wait()
		}, goroutines.Census{OnLock: "sync.WaitGroup.Wait"}},
		"mutex": {func(done <-chan struct{}) {
			var mu sync.Mutex
			mu.Lock()
			go func() {
				defer mu.Unlock()
				park(done)
			}()
			mu.Lock()
		}, goroutines.Census{OnLock: "sync.Mutex.Lock"}},
		"iterator": {func(done <-chan struct{}) {
			next, stop := iter.Pull(func(func(int) bool) { park(done) })
			defer stop()
			next()
		}, goroutines.Census{OnLock: "coroutine"}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			scope := goroutines.TestScope()
			start(t, test.body)
			c := settle(t, scope, test.want)
			if c.OnLock != "" && name != "iterator" && !strings.Contains(c.OnLock, " at goroutines_test.go:") {
				t.Errorf("%q does not name the caller's line", c.OnLock)
			}
		})
	}
}

func TestReadingIsActive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a pipe's reader is in a system call on Windows")
	}
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	defer w.Close()
	scope := goroutines.TestScope()
	go io.ReadAll(r)
	settle(t, scope, goroutines.Census{Active: "IO wait"})
}

func TestOtherTestsDoNotCount(t *testing.T) {
	start(t, nap)
	t.Run("job", func(t *testing.T) {
		scope := goroutines.TestScope()
		start(t, func(done <-chan struct{}) { <-done })
		t.Run("other", func(t *testing.T) {
			start(t, spin)
			settle(t, scope, goroutines.Census{OnChannel: "chan receive"})
		})
	})
}

func TestEarlierGoroutineOfTheSameTestCounts(t *testing.T) {
	start(t, nap)
	settle(t, goroutines.TestScope(), goroutines.Census{Active: "sleep"})
}

func TestOrphanCounts(t *testing.T) {
	scope := goroutines.TestScope()
	var wg sync.WaitGroup
	wg.Go(func() { start(t, nap) })
	wg.Wait()
	settle(t, scope, goroutines.Census{Active: "sleep"})
}

func TestSharedWorkerCountsOnlyIfAwaited(t *testing.T) {
	start(t, spin)
	t.Run("job", func(t *testing.T) {
		scope := goroutines.TestScope()
		start(t, park)
		settle(t, scope, goroutines.Census{})
		start(t, func(done <-chan struct{}) { <-done })
		settle(t, scope, goroutines.Census{Active: "running", OnChannel: "chan receive"})
	})
}

func TestDeepStacksAreAllSeen(t *testing.T) {
	const count = 200
	var deep atomic.Int32
	var descend func(depth int, done <-chan struct{})
	descend = func(depth int, done <-chan struct{}) {
		if depth > 0 {
			descend(depth-1, done)
			return
		}
		deep.Add(1)
		park(done)
	}
	scope := goroutines.TestScope()
	for range count {
		start(t, func(done <-chan struct{}) { descend(300, done) })
	}
	start(t, nap)
	settle(t, scope, goroutines.Census{Active: "sleep"})
	if seen := len(goroutines.All()); deep.Load() != count || seen < count {
		t.Errorf("%d goroutines are parked and %d are in the dump, want %d", deep.Load(), seen, count)
	}
}
