package goroutines_test

import (
	"io"
	"iter"
	"os"
	"regexp"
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

// settle takes censuses until one matches, as goroutines take a moment to block.
// The pattern is for what is active, a slash, and the waits for other goroutines.
func settle(t *testing.T, scope *goroutines.Scope, pattern string) {
	t.Helper()
	want := regexp.MustCompile("^(?:" + pattern + ")$")
	for deadline := time.Now().Add(time.Minute); ; runtime.Gosched() {
		c := scope.Count(goroutines.Request{Parked: parked, Mains: []goroutines.ID{0}, Thorough: true})[0]
		got := c.Active + "/" + strings.Join(c.Locked, "; ")
		if want.MatchString(got) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the census is %q, want %#q", got, pattern)
		}
	}
}

const here = ` at goroutines_test.go:\d+`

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
		want string
	}{
		"in MPI":  {park, "/"},
		"running": {spin, "running" + here + "/"},
		"asleep":  {nap, "sleep" + here + "/"},
		"channel": {func(done <-chan struct{}) { <-done }, "/chan receive" + here},
		"timer": {func(done <-chan struct{}) {
			select {
			case <-done:
			case <-time.After(time.Hour):
			}
		}, "waiting for a timer" + here + "/"},
		"timer's function": {func(done <-chan struct{}) {
			defer time.AfterFunc(time.Hour, runtime.GC).Stop()
			park(done)
		}, "a timer will call runtime.GC/"},
		"stopped timer": {func(done <-chan struct{}) {
			time.AfterFunc(time.Hour, runtime.GC).Stop()
			park(done)
		}, "/"},
		"wait group": {func(done <-chan struct{}) {
			var wg sync.WaitGroup
			wg.Go(func() { park(done) })
			wg.Wait()
		}, "/sync.WaitGroup.Wait" + here},
		"mutex": {func(done <-chan struct{}) {
			var mu sync.Mutex
			mu.Lock()
			go func() {
				defer mu.Unlock()
				park(done)
			}()
			mu.Lock()
		}, "/sync.Mutex.Lock" + here},
		"iterator": {func(done <-chan struct{}) {
			next, stop := iter.Pull(func(func(int) bool) { park(done) })
			defer stop()
			next()
		}, "/coroutine" + here},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			scope := goroutines.TestScope()
			start(t, test.body)
			settle(t, scope, test.want)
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
	settle(t, scope, "IO wait.*/")
}

func TestOtherTestsCountOnlyIfAwaited(t *testing.T) {
	t.Run("job", func(t *testing.T) {
		scope, wake := goroutines.TestScope(), make(chan struct{})
		start(t, func(done <-chan struct{}) {
			park(wake)
			<-done
		})
		t.Run("other", func(t *testing.T) {
			start(t, spin)
			settle(t, scope, "/")
			close(wake)
			settle(t, scope, "running"+here+", outside the job/chan receive"+here)
		})
		settle(t, scope, "/chan receive"+here)
	})
}

func TestEarlierGoroutineOfTheSameTestCounts(t *testing.T) {
	start(t, nap)
	settle(t, goroutines.TestScope(), "sleep"+here+"/")
}

func TestOrphanCounts(t *testing.T) {
	scope := goroutines.TestScope()
	var wg sync.WaitGroup
	wg.Go(func() { start(t, nap) })
	wg.Wait()
	settle(t, scope, "sleep"+here+"/")
}

// A goroutine that works between short timers is now and then missed by one look, but not by all.
func TestShortTimersAreSeen(t *testing.T) {
	scope := goroutines.TestScope()
	start(t, func(done <-chan struct{}) {
		for {
			for began := time.Now(); time.Since(began) < 50*time.Microsecond; {
			}
			select {
			case <-done:
				return
			case <-time.After(50 * time.Microsecond):
			}
		}
	})
	for range 500 {
		if c := scope.Count(goroutines.Request{Parked: parked, Mains: []goroutines.ID{0}, Thorough: true})[0]; c.Active == "" {
			t.Fatalf("the census is %+v", c)
		}
	}
}

func TestMainGoroutinesAreToldApart(t *testing.T) {
	scope, ids := goroutines.TestScope(), make(chan goroutines.ID)
	request := goroutines.Request{Parked: parked}
	for _, body := range []func(<-chan struct{}){park, func(done <-chan struct{}) { <-done }, spin} {
		start(t, func(done <-chan struct{}) {
			ids <- goroutines.Self()
			body(done)
		})
		request.Mains = append(request.Mains, <-ids)
	}
	for deadline := time.Now().Add(time.Minute); ; runtime.Gosched() {
		c := scope.Count(request)
		if c[0].MainState == goroutines.Absent && c[1].MainState == goroutines.Blocked && c[2].MainState == goroutines.Busy && c[2].Computing {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the censuses are %+v", c)
		}
	}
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
	settle(t, scope, "sleep"+here+"/")
	if seen := len(goroutines.All()); deep.Load() != count || seen < count {
		t.Errorf("%d goroutines are parked and %d are in the dump, want %d", deep.Load(), seen, count)
	}
}
