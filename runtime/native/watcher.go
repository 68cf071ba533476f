//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// A watcher is the goroutine that calls MPI while nobody polls. MPI moves data only
// during calls, and has no way to wait that does not spin, so the watcher naps between calls.
type watcher struct {
	wake   func()
	roused chan struct{}
	timer  *time.Timer

	// The endpoint's mutex guards the rest.
	armed   bool
	polled  bool // Poll has run since the watcher last looked
	stopped bool
}

// maxNap keeps a rank that waits long under 1% of a core.
const maxNap = 25 * time.Millisecond

// nap returns a pause that adds little to a wait that began at start.
func nap(start time.Time) time.Duration { return min(time.Since(start)/8, maxNap) }

func (w *watcher) rouse() {
	w.polled = false
	select {
	case w.roused <- struct{}{}:
	default:
	}
}

func (e *endpoint) Arm() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.hasNews() {
		return false
	}
	e.armed = true
	e.rouse()
	return true
}

func (e *endpoint) hasNews() bool {
	return len(e.lost) > 0 || !e.abandoned && (len(e.arrived) > 0 || len(e.streamed) > 0)
}

func (e *endpoint) stopWatching() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.stopped = true
}

func (e *endpoint) watch() {
	for quietSince := time.Now(); ; {
		e.mu.Lock()
		stop, polled := e.stopped || e.abandoned, e.polled
		moved := !stop && !polled && e.look()
		e.polled = false
		e.mu.Unlock()
		pause := nap(quietSince)
		if stop {
			return
		} else if polled {
			pause = maxNap
		}
		if moved || e.sleep(pause) {
			quietSince = time.Now()
		}
	}
}

// sleep reports whether the watcher was roused.
func (w *watcher) sleep(d time.Duration) (roused bool) {
	if d < time.Millisecond { // which an idle Go process rounds its timers up to
		runtime.Gosched() // with GOMAXPROCS=1, a goroutine that was just woken would wait for the naps to end
		timeout := unix.NsecToTimeval(int64(d))
		unix.Select(0, nil, nil, nil, &timeout)
		return false
	}
	w.timer.Reset(d)
	select {
	case <-w.roused:
		return true
	case <-w.timer.C:
		return false
	}
}

// look calls MPI once, and reports whether anything moved.
func (e *endpoint) look() bool {
	if e.closed {
		return e.poll(discard{})
	}
	moved := e.advance()
	if e.armed && e.hasNews() {
		e.armed = false
		e.wake()
	}
	return moved
}
