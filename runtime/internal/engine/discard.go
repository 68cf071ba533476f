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
		if m.channel == ch {
			e.unkeep(m)
			e.drop(m)
		}
	}
	e.push()
}

// drop treats a message that is not kept as received.
func (e *Engine) drop(m *Message) {
	if id := m.announcement.id; id != 0 {
		e.reply(m.Peer, frameDone, id, 0)
	} else {
		e.refund(e.peer(m.Peer), len(m.data))
	}
	e.recycle(m)
}
