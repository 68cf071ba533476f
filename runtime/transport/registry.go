package transport

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

// A Component is a kind of transport.
//
// Start-up goes through the components that the user allows, from the highest priority down,
// and opens each one that would connect ranks that are not yet connected. One that fails on
// any rank is skipped by all.
type Component struct {
	Name     string // as in MPIVET_TRANSPORT
	Priority int    // inproc has 100, shm 80 and tcp 20
	Summary  string // a phrase for mpigo -info
	// OneHost says that it connects only ranks of the same host.
	OneHost bool
	// OptIn says that it is opened only if MPIVET_TRANSPORT asks for it by name.
	OptIn bool
	// Suits reports whether the component is meant for a job, and must say the same on all
	// ranks. One that is not is passed over without a warning. Nil suits every job.
	Suits func(Job) bool
	// Open prepares this rank's end and publishes its address. It must not wait for other ranks.
	Open func(ctx context.Context, cfg Config) (Transport, error)
}

var registry struct {
	sync.Mutex
	components []Component
}

// Register adds a component. It is for init functions, and panics if the name is taken.
func Register(c Component) {
	registry.Lock()
	defer registry.Unlock()
	if slices.ContainsFunc(registry.components, func(old Component) bool { return old.Name == c.Name }) {
		panic("transport: " + c.Name + " is registered twice")
	}
	registry.components = append(registry.components, c)
}

// Components returns the registered components from the highest priority down.
func Components() []Component {
	registry.Lock()
	defer registry.Unlock()
	return slices.SortedFunc(slices.Values(registry.components), func(a, b Component) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.Name, b.Name))
	})
}
