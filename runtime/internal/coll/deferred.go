package coll

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/internal/site"
)

// Handing a short nonblocking collective to the worker costs many times what it takes. So the
// goroutine that starts it only sends its first message, and the one that waits for it does the
// rest. The engine calls in the worker if anything else happens first.

// errPrimed stops a call once its first message is sent.
var errPrimed = errors.New("primed")

// prime sends the first message of a short call on an idle group, or reports false.
func (g *Group) prime(c *Call) bool {
	short := c.Kind == Barrier || c.length != unknown && c.length <= inlineMax && c.Folder == nil
	if !short || len(g.steps) == 0 || g.steps[0].dest == none || g.streak.count >= streakMin ||
		g.failure != nil || c.ctx != nil && c.ctx.Err() != nil {
		return false
	}
	g.priming = true
	g.dispatch(c)
	g.priming = false
	return g.shake.running
}

// Launch implements [engine.Deferred].
func (c *Call) Launch() { go c.group.work(&c.turn) }

// Run implements [engine.Deferred].
func (c *Call) Run(waiter site.Call) {
	g := c.group
	c.waiter = waiter
	if next := g.take(&c.turn); next != nil {
		go g.work(next)
	}
}
