package engine

// Idle is for a caller that polls shared memory in vain. It makes progress, and lets others have the core.
func (e *Engine) Idle() {
	e.lock()
	e.poll()
	e.yield(false)
	e.unlock()
}

// Transport returns the name of the transport that reaches a rank.
func (e *Engine) Transport(rank int) string { return e.routeTo(rank).name }
