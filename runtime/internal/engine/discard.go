package engine

// Discard drops the messages of a class and context, those that have arrived and those yet
// to come, so that no peer waits for a rank that has left its collectives.
func (e *Engine) Discard(class Class, context uint64) {
	e.lock()
	defer e.unlock()
	ch := class.in(context)
	if e.discarded == nil {
		e.discarded = map[channel]bool{}
	}
	e.discarded[ch] = true
	for _, m := range e.unreceived() {
		if m.key.channel == ch {
			e.unkeep(m)
			e.drop(m)
		}
	}
	e.push()
}

// drop treats a message that is not kept as received.
func (e *Engine) drop(m *Message) {
	switch a := m.announcement(); {
	case a == nil:
		e.refund(e.peer(m.peer()), cost(len(m.data())))
	case a.id != 0:
		e.reply(m.peer(), frameDone, a.id, 0)
	default:
		delete(e.orphans, m)
	}
	e.recycle(m)
}
