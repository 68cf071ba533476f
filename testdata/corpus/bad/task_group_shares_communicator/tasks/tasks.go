// Package tasks runs functions concurrently.
package tasks

import (
	"errors"
	"sync"
)

// Group collects the errors of its functions.
type Group struct {
	wg  sync.WaitGroup
	mu  sync.Mutex
	err error
}

// Go starts f.
func (g *Group) Go(f func() error) {
	g.wg.Add(1)
	go func() { // BUG: concurrent
		defer g.wg.Done()
		err := f() // BUG: concurrent
		g.mu.Lock()
		defer g.mu.Unlock()
		g.err = errors.Join(g.err, err)
	}()
}

// Wait waits for all functions.
func (g *Group) Wait() error {
	g.wg.Wait()
	return g.err
}
