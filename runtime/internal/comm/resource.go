package comm

import (
	"slices"
	"sync"
)

// A Resource is something that a program opens and ought to close, such as a file or a window.
type Resource interface {
	// Abandon releases a resource that is still open when its rank finalizes. It must not
	// communicate. If that loses something it says what, as in "the file of Create at main.go:31
	// was never closed", and Finalize fails.
	Abandon() (lost string)
}

type resources struct {
	mu   sync.Mutex
	open []Resource
}

// Opened makes Finalize abandon r, unless Closed comes first.
func (e *Env) Opened(r Resource) {
	e.resources.mu.Lock()
	defer e.resources.mu.Unlock()
	e.resources.open = append(e.resources.open, r)
}

// Closed undoes Opened.
func (e *Env) Closed(r Resource) {
	e.resources.mu.Lock()
	defer e.resources.mu.Unlock()
	if i := slices.Index(e.resources.open, r); i >= 0 {
		e.resources.open = slices.Delete(e.resources.open, i, i+1)
	}
}

// abandon abandons all that are open, and returns what is lost.
func (rs *resources) abandon() (lost []string) {
	rs.mu.Lock()
	open := rs.open
	rs.open = nil
	rs.mu.Unlock()
	for _, r := range open {
		if text := r.Abandon(); text != "" {
			lost = append(lost, text)
		}
	}
	return lost
}
