package report

import (
	"cmp"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/mpivet/mpivet/internal/profile"
)

// A trace holds what a report needs of each event.
type trace struct {
	ranks      int // as the header says
	begin, end int64
	damage     string
	calls      []*call
	arrows     []arrow
	traffic    map[pair]*flow
	profile    profile.Profile
	sources    map[string]source // by the "at" of calls
	note       *event            // the watchdog's last
	finalized  map[int]bool

	names    map[string]string
	threads  map[thread]*progress
	ends     map[int64]arrow // of which only one end has been seen
	meetings []meeting
	latest   map[round]arrival
}

// A thread is a rank's lane of calls.
type thread struct{ rank, id int }

type call struct {
	thread
	name             string
	row              *profile.Row
	begin, end, wait int64
	count, bytes     int64
	late             int
	failure          string
	open             bool
}

// progress is what a thread's next events refer to.
type progress struct {
	open  *call
	steps []int // the meetings that wait for their call
}

// An arrow is a message.
type arrow struct {
	from, to       thread
	sent, received int64
}

type pair struct{ from, to int }

// A flow is what one rank has sent to another, and how long it has kept that one waiting.
type flow struct{ bytes, messages, wait int64 }

func (f *flow) add(bytes int64) { f.bytes, f.messages = f.bytes+bytes, f.messages+1 }

type source struct{ file, text string }

// A meeting is a call's wait for a collective.
type meeting struct {
	round
	call     *call
	from, to int64
}

type round struct {
	comm   string
	number int64
}

type arrival struct {
	at   int64
	rank int
}

func readTrace(r io.Reader) (t *trace, err error) {
	t = &trace{
		begin: nanos(1e300), traffic: map[pair]*flow{}, sources: map[string]source{}, finalized: map[int]bool{},
		names: map[string]string{}, threads: map[thread]*progress{}, ends: map[int64]arrow{}, latest: map[round]arrival{},
	}
	if t.damage, err = readEvents(r, t.add); err != nil {
		return nil, err
	}
	if t.ranks == 0 && len(t.calls) == 0 {
		return nil, errors.New("it is not a trace: it holds no calls")
	}
	t.finish()
	return t, nil
}

func (t *trace) add(e *event) {
	at, on := nanos(e.Ts), thread{e.Pid, e.Tid}
	if e.Ph != "M" {
		t.begin, t.end = min(t.begin, at), max(t.end, at+nanos(e.Dur))
	}
	switch e.Ph {
	case "M":
		t.addMetadata(e)
	case "i":
		if e.Args.Picture != "" && (t.note == nil || t.note.Name != "deadlock") {
			t.note = e
		}
	case "X", "B", "E":
		t.addSlice(e, on, at)
	case "s", "f":
		a, paired := t.ends[e.ID]
		if e.Ph == "f" {
			a.to, a.received = on, at
		} else {
			a.from, a.sent = on, at
			t.flow(e.Pid, e.Args.To).add(e.Args.Bytes)
		}
		if t.ends[e.ID] = a; paired {
			t.arrows = append(t.arrows, a)
			delete(t.ends, e.ID)
		}
	}
}

func (t *trace) addMetadata(e *event) {
	switch e.Name {
	case "mpivet_trace":
		t.ranks = e.Args.Ranks
	case "process_name":
		t.profile.Rank(e.Pid)
	case "mpivet_site":
		t.sources[e.Args.At] = source{e.Args.File, cmp.Or(e.Args.Source, t.sources[e.Args.At].text)}
	}
}

func (t *trace) flow(from, to int) *flow {
	if t.traffic[pair{from, to}] == nil {
		t.traffic[pair{from, to}] = new(flow)
	}
	return t.traffic[pair{from, to}]
}

// intern lets the many events of one site share their texts.
func (t *trace) intern(s string) string {
	if _, ok := t.names[s]; !ok {
		t.names[s] = s
	}
	return t.names[s]
}

func (t *trace) addSlice(e *event, on thread, at int64) {
	p := t.threads[on]
	if p == nil {
		p = new(progress)
		t.threads[on] = p
	}
	if e.Cat == "step" {
		p.steps = append(p.steps, len(t.meetings))
		t.meet(e, p.open, at, at+nanos(e.Dur))
		return
	}
	c := p.open
	switch {
	case e.Ph != "E":
		file, line := e.Args.At, 0
		if i := strings.LastIndexByte(file, ':'); i >= 0 {
			line, _ = strconv.Atoi(file[i+1:])
			file = file[:i]
		}
		c = &call{thread: on, name: t.intern(e.Name), begin: at, end: at + nanos(e.Dur), open: e.Ph == "B"}
		c.row, t.calls = t.profile.Row(profile.Site{Call: callName(e.Name), File: file, Line: line}), append(t.calls, c)
	case c == nil:
		return
	default:
		c.end, c.open, p.open = max(at, c.begin), false, nil
	}
	if c.open {
		p.open = c
	}
	c.count, c.bytes, c.failure = max(e.Args.Calls, 1), e.Args.Bytes, e.Args.Error
	c.wait, c.late = min(nanos(e.Args.Wait), c.end-c.begin), e.Args.Late
	if e.Args.From != nil {
		t.flow(*e.Args.From, e.Args.To).add(c.bytes)
	}
	if e.Args.Comm != "" {
		t.meet(e, c, c.begin, c.end)
	}
	for _, i := range p.steps {
		t.meetings[i].call = c
	}
	p.steps = p.steps[:0]
	if c.name == "Finalize" && !c.open && c.failure == "" {
		t.finalized[on.rank] = true
	}
}

func (t *trace) meet(e *event, c *call, from, to int64) {
	r := round{t.intern(e.Args.Comm), e.Args.Round}
	if t.meetings = append(t.meetings, meeting{r, c, from, to}); !e.Args.Resumed && from > t.latest[r].at {
		t.latest[r] = arrival{from, e.Pid}
	}
}

// finish ends the calls that never did, and works out the sums.
func (t *trace) finish() {
	t.begin = min(t.begin, t.end)
	blame := func(c *call, late int, d int64) {
		t.profile.Wait(c.row, c.rank, late, time.Duration(d))
		t.flow(late, c.rank).wait += d
	}
	for _, c := range t.calls {
		if c.open {
			c.end = t.end
		}
		length := time.Duration(c.end - c.begin)
		c.row.Calls, c.row.Bytes, c.row.Time = c.row.Calls+c.count, c.row.Bytes+c.bytes, c.row.Time+length
		if t.profile.Rank(c.rank).InCalls += length; c.wait > 0 {
			blame(c, c.late, c.wait)
		}
	}
	for _, m := range t.meetings {
		last := t.latest[m.round]
		if d := min(last.at, m.to) - m.from; d > 0 && m.call != nil && last.rank != m.call.rank {
			blame(m.call, last.rank, d)
			m.call.wait, m.call.late = min(m.call.wait+d, m.call.end-m.call.begin), last.rank
		}
	}
	for _, r := range t.profile.Ranks {
		r.Total = time.Duration(t.end - t.begin)
	}
}
