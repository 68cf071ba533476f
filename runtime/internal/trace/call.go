package trace

import (
	"time"

	"github.com/mpivet/mpivet/internal/profile"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// An entry is what the rank knows of one call site.
type entry struct {
	name    string
	wrapper site.Wrapper
	next    *entry // of the same Site
	id      int
	polls   bool // it returns at once, found or not
	row     *profile.Row
	blame   blame
	started []meeting // nonblocking collectives that no call has completed yet
	text    siteText
}

// A blame holds back waits for one rank, since most sites wait for the same rank again.
type blame struct {
	late int
	sum  int64
}

func (b *blame) add(p *profile.Profile, at *profile.Row, waiter, late int, d int64) {
	if late != b.late {
		b.settle(p, at, waiter)
	}
	b.late, b.sum = late, b.sum+d
}

func (b *blame) settle(p *profile.Profile, at *profile.Row, waiter int) {
	if b.sum > 0 {
		p.Wait(at, waiter, b.late, time.Duration(b.sum))
		b.sum = 0
	}
}

// A lane holds a call in progress. A rank has as many as it has had calls at once,
// and the trace shows each as a thread. Its index is the call's span.
type lane struct {
	call
	previous call // a run of polls that the next call may join, and that is not yet in the trace
}

type call struct {
	*entry // nil if the lane is free
	// since is the call's beginning, or that of the run of polls that it ends.
	since, begin, end int64
	count             int // of polls in the run
	bytes             int
	accesses          bool // it moves its bytes with no message
	from, to          int  // between these ranks
	tag               string
	late              int   // the partner that came last
	lateAt            int64 // when
	meeting           meeting
	received, shown   bool // it has had a message; its beginning is in the trace
}

// pollGap is the longest pause between two polls of one run.
const pollGap = int64(20 * time.Microsecond)

// tick returns the time.
func (r *Recorder) tick() int64 {
	r.last = max(r.stopwatch.now(&r.clock), r.last+1)
	return r.last
}

func (r *Recorder) entryOf(c site.Call) *entry {
	first := r.entries[c.Site]
	for e := first; e != nil; e = e.next {
		if e.name == c.Name && e.wrapper == c.Wrapper {
			return e
		}
	}
	file, line := c.Site.Position()
	e := &entry{name: c.Name, wrapper: c.Wrapper, next: first, id: len(r.byID), polls: c.Name == "Test" || c.Name == "Iprobe"}
	e.row = r.sums.Row(profile.Site{Call: c.Title(), File: file, Line: line})
	if r.entries[c.Site], r.byID = e, append(r.byID, e); r.log != nil {
		e.text = r.log.site(e.row.Site)
	}
	return e
}

func (r *Recorder) enter(c site.Call) hooks.Span {
	r.mu.Lock()
	i := 0
	for i < len(r.lanes) && r.lanes[i].entry != nil {
		i++
	}
	if i == len(r.lanes) {
		if r.lanes = append(r.lanes, lane{}); r.log != nil {
			r.log.lane(i)
		}
	}
	l, e := &r.lanes[i], r.entryOf(c)
	t := r.tick()
	l.call = call{entry: e, since: t, begin: t, count: 1}
	if p := &l.previous; p.entry == e && t-p.end < pollGap {
		l.since = p.since
	} else if p.entry != nil {
		r.endPolls(i)
	}
	r.mu.Unlock()
	return hooks.Span(i)
}

// endPolls puts a lane's run of polls into the trace.
func (r *Recorder) endPolls(i int) {
	p := &r.lanes[i].previous
	if p.entry != nil && r.log != nil {
		r.log.call(i, p, 0, nil)
	}
	p.entry = nil
}

func (r *Recorder) send(span hooks.Span, m hooks.Message) uint64 {
	r.mu.Lock()
	r.last++
	t := r.last
	if r.lanes[span].bytes += m.Bytes; r.log != nil {
		r.log.departure(int(span), t, m)
	}
	r.mu.Unlock()
	return uint64(t)
}

func (r *Recorder) expect(span hooks.Span) uint64 {
	r.mu.Lock()
	t := r.lanes[span].begin
	r.mu.Unlock()
	return uint64(t)
}

func (r *Recorder) receive(span hooks.Span, _ site.Call, m hooks.Message) {
	r.mu.Lock()
	l := &r.lanes[span]
	l.bytes += m.Bytes
	if r.meet(l, m.Peer, m.Word); r.log != nil && m.Word != 0 {
		if !l.received {
			r.tick()
		}
		// What is left of the difference between two clocks must not make an arrow point backwards.
		r.last = max(r.last, int64(m.Word)) + 1
		r.log.arrival(int(span), r.last, m)
	}
	l.received = true
	r.mu.Unlock()
}

func (r *Recorder) access(span hooks.Span, from, to, bytes int) {
	r.mu.Lock()
	l := &r.lanes[span]
	l.accesses, l.from, l.to, l.bytes = true, from, to, bytes
	r.mu.Unlock()
}

func (r *Recorder) partner(span hooks.Span, peer int, word uint64) {
	r.mu.Lock()
	r.meet(&r.lanes[span], peer, word)
	r.mu.Unlock()
}

// meet notes when a peer reached its side of a call.
func (r *Recorder) meet(l *lane, peer int, word uint64) {
	if t := int64(word); t > l.lateAt && peer != r.rank {
		l.late, l.lateAt = peer, t
	}
}

func (r *Recorder) exit(span hooks.Span, _ site.Call, err error) {
	r.mu.Lock()
	i := int(span)
	l := &r.lanes[i]
	if l.entry == nil { // Finalize, which Finish has ended
		r.mu.Unlock()
		return
	}
	l.end = r.tick()
	row := l.row
	row.Calls, row.Bytes, row.Time = row.Calls+1, row.Bytes+int64(l.bytes), row.Time+time.Duration(l.end-l.begin)
	wait := min(l.lateAt, l.end) - l.since
	if wait > 0 {
		l.blame.add(&r.sums, row, r.rank, l.late, wait)
	}
	if l.meeting.group != nil {
		r.leave(i, l.end)
	}
	if l.previous.entry != nil {
		l.count, l.previous.entry = l.count+l.previous.count, nil
		l.begin = l.previous.begin
	}
	if l.polls && l.lateAt == 0 && !l.received && l.meeting.group == nil && !l.shown && err == nil {
		l.previous = l.call
	} else if r.log != nil {
		r.log.call(i, &l.call, wait, err)
	}
	l.entry = nil
	if r.log == nil {
		r.mu.Unlock()
		return
	}
	r.log.unlockAndPace(l.end)
}

// showOpenCalls puts the runs of polls into the trace, and the beginnings of calls that have lasted long.
func (r *Recorder) showOpenCalls(long time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range r.lanes {
		l := &r.lanes[i]
		r.endPolls(i)
		if l.entry != nil && !l.shown && r.clock.now()-l.begin >= int64(long) {
			r.log.begin(i, &l.call)
			l.shown = true
		}
	}
}
