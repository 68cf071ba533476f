package interp

import "iter"

// A worker is a coroutine that runs one thread after another. Reusing it saves growing a new stack for each.
type worker struct {
	job   func()
	next  func() (finished, ok bool)
	stop  func()
	yield func(finished bool) bool
}

func (m *Machine) hire(job func()) *worker {
	if n := len(m.idle); n > 0 {
		w := m.idle[n-1]
		m.idle, w.job = m.idle[:n-1], job
		return w
	}
	w := &worker{job: job}
	w.next, w.stop = iter.Pull(func(yield func(bool) bool) {
		w.yield = yield
		for more := true; more; more = yield(true) {
			w.job()
		}
	})
	return w
}

// switchTo runs the thread until it blocks or ends.
func (t *Thread) switchTo() {
	if t.worker == nil {
		t.worker = t.hire(func() {
			t.body(t)
			t.Aborted = t.Aborted || t.Halt == Dead
		})
	}
	t.Waiting = nil
	t.User = t
	if t.ended, _ = t.worker.next(); t.ended {
		t.idle = append(t.idle, t.worker)
		t.alive--
	}
}

// dismiss unwinds the threads that are still blocked when a run is over.
func (r *Run) dismiss() {
	for _, t := range r.all {
		for t.worker != nil && !t.ended {
			t.Halt = Stopped
			t.switchTo()
		}
	}
}
