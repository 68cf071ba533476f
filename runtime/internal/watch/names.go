package watch

import (
	"sync"

	"github.com/mpivet/mpivet/runtime/internal/site"
)

// names holds the call that made each communicator.
type names struct {
	origins sync.Map // of site.Call, by context

	// A message may outlast its communicator, so the latest to be forgotten keep their names.
	mu        sync.Mutex
	forgotten []uint64
}

const maxForgotten = 1024

// Name tells reports which call made a communicator.
func (n *names) Name(context uint64, origin site.Call) { n.origins.Store(context, origin) }

// Forget undoes Name, in time.
func (n *names) Forget(context uint64) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.forgotten = append(n.forgotten, context); len(n.forgotten) > maxForgotten {
		n.origins.Delete(n.forgotten[0])
		n.forgotten = n.forgotten[1:]
	}
}

func (n *names) origin(context uint64) (site.Call, bool) {
	value, _ := n.origins.Load(context)
	origin, ok := value.(site.Call)
	return origin, ok
}

// Field returns the field of a scope that a context and a tag stand for, if any, as [site.Wrapper.FieldOf] does.
func (n *names) Field(context uint64, tag int) (field string, keyed bool) {
	origin, _ := n.origin(context)
	return origin.Wrapper.FieldOf(tag)
}
