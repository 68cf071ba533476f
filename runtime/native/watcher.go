//go:build (linux || darwin) && (amd64 || arm64)

package native

import "time"

// A watcher is the goroutine that calls MPI while nobody polls. MPI moves data only
// during calls, and has no way to wait that does not spin, so the watcher naps between calls.
type watcher struct {
	wake   func()
	roused chan struct{}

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
	return len(e.lost) > 0 || !e.abandoned && (e.state == arrived || len(e.streamed) > 0)
}

func (e *endpoint) stopWatching() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.stopped = true
}

func (e *endpoint) watch() {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for quietSince := time.Now(); ; {
		select {
		case <-e.roused:
			quietSince = time.Now()
		case <-timer.C:
		}
		e.mu.Lock()
		switch {
		case e.stopped || e.abandoned:
			e.mu.Unlock()
			return
		case e.polled:
			e.polled = false
			timer.Reset(maxNap)
		case e.look():
			quietSince = time.Now()
			fallthrough
		default:
			timer.Reset(nap(quietSince))
		}
		e.mu.Unlock()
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
