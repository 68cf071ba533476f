package interp

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A channel is a channel that the program made. Any other, such as a timer's, is
// an unknown value, and is ready whenever nothing else can happen.
type channel struct {
	capacity  value.Value
	queue     []*message
	closed    bool
	shared    bool // with code that replay can't see
	signals   bool // come through it
	receivers int  // that are waiting
	knows     Knowledge
}

func (ch *channel) Held() (held []value.Value) {
	for _, m := range ch.queue {
		held = append(held, m.val)
	}
	return held
}

type message struct {
	val   value.Value
	taken bool
}

type commCase struct {
	ch, val value.Value
	send    bool
}

func (c commCase) channel() *channel {
	ch, _ := c.ch.P.(*channel)
	return ch
}

func (c commCase) foreign() bool {
	return c.ch.Kind == value.KindUnknown || c.channel() != nil && c.channel().shared
}

func (c commCase) ready() bool {
	ch := c.channel()
	switch {
	case ch == nil:
		return false
	case !c.send:
		return ch.closed || len(ch.queue) > 0
	}
	return ch.closed || ch.capacity.Kind != value.KindInt || len(ch.queue) < int(ch.capacity.N)+ch.receivers
}

func (t *Thread) selectInstr(in *code.Instr) value.Value {
	var cases []commCase
	for i := 0; i < len(in.Args); i += 2 {
		cases = append(cases, commCase{t.get(in.Args[i]), t.get(in.Args[i+1]), in.Args[i+1] != code.None})
	}
	chosen, v, ok := t.selectCase(cases, in.Flags&code.Blocking != 0)
	index := value.Int(int64(chosen))
	if !t.DeclaredUniform() {
		index.Why = &value.Origin{What: "which case of a select is ready first", At: t.Here()}
	}
	// With no timer, signal or goroutine in sight, only this rank's own code can have cancelled a context.
	if t.Whole && len(t.Threads) == 1 && slices.ContainsFunc(cases, func(c commCase) bool { return c.ch.Kind == value.KindUnknown && c.ch.Why == nil }) {
		index.Marks |= value.Murky
	}
	out := []value.Value{index, ok}
	for _, c := range cases {
		if !c.send {
			out = append(out, v)
		}
	}
	return value.Tuple(out...)
}

// selectCase carries out one of the cases and returns its index, or -1 for the default.
func (t *Thread) selectCase(cases []commCase, blocking bool) (chosen int, v, ok value.Value) {
	if !t.Effect() {
		return -1, v, ok
	}
	t.Effects++
	for i := range cases {
		if cases[i].ch = t.Settle(cases[i].ch); cases[i].foreign() {
			t.LoseTrack(cases[i].val)
		}
	}
	foreign := slices.IndexFunc(cases, commCase.foreign)
	// If a loop has gone on for so long, a timer or a signal must be meant to end it.
	if foreign >= 0 && t.inOpenLoop(func(trips int) bool { return trips > 2*GuessedTrips }) {
		return t.foreignCase(cases, foreign)
	}
	if (len(cases) > 1 || !blocking) && (foreign >= 0 || len(t.Threads) > 1 && !blocking) && t.comesEarly() {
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
	ready := t.Await(&Wait{Ready: func() bool { return first() >= 0 }, Patient: foreign >= 0 || !blocking})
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
func (t *Thread) comesEarly() bool {
	key := t.Frame.Moment()
	if t.DeclaredUniform() {
		return t.Deviates(key, 0)
	}
	if !t.Deviates(ident.Mix(key, uint64(t.ID)), 0) {
		return false
	}
	h := &hunch.Hunch{Site: t.Frame.Site(), At: t.Here(), Fact: new(belief.Fact)}
	t.Hunches = append(t.Hunches, h)
	t.NoteHunch(h)
	t.KeepHunch(h)
	return true
}

func (t *Thread) foreignCase(cases []commCase, index int) (chosen int, v, ok value.Value) {
	if index >= 0 && len(t.Threads) > 1 {
		why := cases[index].ch.Why
		t.Unsynced = t.Unsynced || why == nil || why.What != value.OwnClock
	}
	v = t.Differing("what a channel gives")
	return index, v.With(value.Murky), value.Derive(value.SaltFound, v).With(value.Murky)
}

func (t *Thread) transfer(c commCase) (v, ok value.Value) {
	ch := c.channel()
	t.IdlePolls = 0
	t.Exchange(&ch.knows)
	switch {
	case c.send && ch.closed:
		t.Die()
	case c.send:
		m := &message{val: c.val}
		ch.queue = append(ch.queue, m)
		if ch.capacity.IsZero() {
			t.Await(&Wait{Ready: func() bool { return m.taken }})
			t.Exchange(&ch.knows)
		}
	case len(ch.queue) > 0:
		m := ch.queue[0]
		ch.queue, m.taken = ch.queue[1:], true
		return m.val, value.Bool(true)
	}
	return v, ok
}

func (t *Thread) close(v value.Value) {
	if ch, ok := t.Settle(v).P.(*channel); ok && t.Effect() {
		t.Effects++
		ch.closed = true
		t.Publish(&ch.knows)
	}
}

// Notify has signals come through a channel. They order none of the process's own goroutines.
func Notify(v value.Value) {
	if ch, ok := v.P.(*channel); ok {
		ch.shared, ch.signals = true, true
	}
}
