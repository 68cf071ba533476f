// Package analysis has the plug-ins that look at the solution as it evolves.
package analysis

import (
	"fmt"
	"maps"
	"slices"

	"phase/internal/grid"
	"phase/internal/model"
)

// Plugin is one analysis. Its constructor and methods are collective.
type Plugin interface {
	Observe(s *model.State) error
	Close() error
}

var registry = map[string]func(*grid.Grid) (Plugin, error){}

// Register makes a plug-in known; call it from init.
func Register(name string, open func(*grid.Grid) (Plugin, error)) {
	registry[name] = open
}

// Suite is the set of active plug-ins.
type Suite map[string]Plugin

// Open starts the named plug-ins, each once.
func Open(names []string, g *grid.Grid) (Suite, error) {
	suite := Suite{}
	for _, name := range names {
		open, ok := registry[name]
		if !ok {
			return nil, fmt.Errorf("no analysis %q; there are %v", name, slices.Sorted(maps.Keys(registry)))
		}
		if suite[name] != nil {
			continue
		}
		p, err := open(g)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		suite[name] = p
	}
	return suite, nil
}

func (u Suite) names() []string { return slices.Sorted(maps.Keys(u)) }

// Observe shows the state to every plug-in.
func (u Suite) Observe(s *model.State) error {
	for _, name := range u.names() {
		if err := u[name].Observe(s); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// Close ends every plug-in.
func (u Suite) Close() error {
	for _, name := range u.names() {
		if err := u[name].Close(); err != nil {
			return fmt.Errorf("closing %s: %w", name, err)
		}
	}
	return nil
}
