package replay

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// A channel is a channel that the program made. Any other, such as a timer's, is
// an unknown value, and is ready whenever nothing else can happen.
type channel struct {
	capacity  value
	queue     []*message
	closed    bool
	shared    bool // with code that replay can't see
	receivers int  // that are waiting
	knows     knowledge
}

type message struct {
	val   value
	taken bool
}

type commCase struct {
	ch, val value
	send    bool
}

func (c commCase) channel() *channel {
	ch, _ := c.ch.p.(*channel)
	return ch
}

func (c commCase) foreign() bool {
	return c.ch.kind == kUnknown || c.channel() != nil && c.channel().shared
}

func (c commCase) ready() bool {
	ch := c.channel()
	switch {
	case ch == nil:
		return false
	case !c.send:
		return ch.closed || len(ch.queue) > 0
	}
	return ch.closed || ch.capacity.kind != kInt || len(ch.queue) < int(ch.capacity.n)+ch.receivers
}

func (t *thread) selectInstr(in *code.Instr) value {
	var cases []commCase
	for i := 0; i < len(in.Args); i += 2 {
		cases = append(cases, commCase{t.get(in.Args[i]), t.get(in.Args[i+1]), in.Args[i+1] != code.None})
	}
	chosen, v, ok := t.selectCase(cases, in.Flags&code.Blocking != 0)
	index := integer(int64(chosen))
	if !t.declaredUniform() {
		index.why = &origin{what: "which case of a select is ready first", at: t.here()}
	}
	// With no timer, signal or goroutine in sight, only this rank's own code can have cancelled a context.
	if t.entry.Whole && len(t.threads) == 1 && slices.ContainsFunc(cases, func(c commCase) bool { return c.ch.kind == kUnknown && c.ch.why == nil }) {
		index.marks |= murky
	}
	out := []value{index, ok}
	for _, c := range cases {
		if !c.send {
			out = append(out, v)
		}
	}
	return tuple(out...)
}

// selectCase carries out one of the cases and returns its index, or -1 for the default.
func (t *thread) selectCase(cases []commCase, blocking bool) (chosen int, v, ok value) {
	if !t.effect() {
		return -1, v, ok
	}
	t.effects++
	for i := range cases {
		if cases[i].ch = t.settle(cases[i].ch); cases[i].foreign() {
			t.loseTrack(cases[i].val)
		}
	}
	foreign := slices.IndexFunc(cases, commCase.foreign)
	// If a loop has gone on for so long, a timer or a signal must be meant to end it.
	if foreign >= 0 && t.inOpenLoop(func(trips int) bool { return trips > 2*guessedTrips }) {
		return t.foreignCase(cases, foreign)
	}
	if (len(cases) > 1 || !blocking) && (foreign >= 0 || len(t.threads) > 1 && !blocking) && t.comesEarly() {
		return t.foreignCase(cases, foreign)
	}
	first := func() int { return slices.IndexFunc(cases, commCase.ready) }
	countReceivers := func(by int) {
		for _, c := range cases {
			if ch := c.channel(); ch != nil && !c.send && blocking {
				ch.receivers += by
			}
		}
	}
	countReceivers(1)
	ready := t.await(&wait{ready: func() bool { return first() >= 0 }, patient: foreign >= 0 || !blocking})
	countReceivers(-1)
	switch {
	case !ready && !blocking:
		return -1, v, ok
	case !ready:
		return t.foreignCase(cases, foreign)
	}
	chosen = first()
	v, ok = t.transfer(cases[chosen])
	return chosen, v, ok
}

// comesEarly reports whether, in this run, a timer fires or a default is taken
// although another case may be about to get ready.
func (t *thread) comesEarly() bool {
	key := t.frame.moment()
	if t.declaredUniform() {
		return t.deviates(key, 0)
	}
	if !t.deviates(mix(key, uint64(t.id)), 0) {
		return false
	}
	h := &hunch{site: t.frame.site(), at: t.here(), fact: new(fact)}
	t.hunches, t.allHunches = append(t.hunches, h), append(t.allHunches, h)
	return true
}

func (t *thread) foreignCase(cases []commCase, index int) (chosen int, v, ok value) {
	if index >= 0 && len(t.threads) > 1 {
		why := cases[index].ch.why
		t.unsynced = t.unsynced || why == nil || why.what != ownClock
	}
	v = t.differing("what a channel gives")
	return index, v.with(murky), derive(saltFound, v).with(murky)
}

func (t *thread) transfer(c commCase) (v, ok value) {
	ch := c.channel()
	t.idlePolls = 0
	t.exchange(&ch.knows)
	switch {
	case c.send && ch.closed:
		t.die()
	case c.send:
		m := &message{val: c.val}
		ch.queue = append(ch.queue, m)
		if ch.capacity.isZero() {
			t.await(&wait{ready: func() bool { return m.taken }})
			t.exchange(&ch.knows)
		}
	case len(ch.queue) > 0:
		m := ch.queue[0]
		ch.queue, m.taken = ch.queue[1:], true
		return m.val, boolean(true)
	}
	return v, ok
}

func (t *thread) close(v value) {
	if ch, ok := t.settle(v).p.(*channel); ok && t.effect() {
		t.effects++
		ch.closed = true
		t.publish(&ch.knows)
	}
}
