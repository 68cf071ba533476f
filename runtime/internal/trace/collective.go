package trace

import (
	"encoding/binary"
	"fmt"

	"github.com/mpivet/mpivet/internal/profile"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A group is a communicator, whose collectives all its ranks number alike.
type group struct {
	name    string // the same on all its ranks
	members []int  // nil for all
	size    int
	rounds  int
	// records has one for each round from first on, if there is a profile.
	first   int
	records []byte
}

// A meeting is a call's part in one collective.
type meeting struct {
	group *group
	round int
	from  int64 // when the call began to wait for it
	step  bool  // it is one of several in the call
	// resumed says that the call completes what another has started.
	resumed bool
}

// A record is this rank's account of a round, in words at these offsets.
const (
	arrivedAt  = 8 * iota
	waitedFrom // a nonblocking collective is awaited later, and at another site
	waitedTo
	waitedIn // the id of an entry
	recordSize
)

func field(record []byte, offset int) int64 {
	return int64(binary.LittleEndian.Uint64(record[offset:]))
}

func setField(record []byte, offset int, value int64) {
	binary.LittleEndian.PutUint64(record[offset:], uint64(value))
}

// batchLength returns how many rounds are summed up at once. One rank holds all ranks' records of them.
func (g *group) batchLength() int { return min(max(1<<16/g.size, 64), 1024) }

func (g *group) member(i int) int {
	if g.members == nil {
		return i
	}
	return g.members[i]
}

func (r *Recorder) collective(span hooks.Span, c hooks.Collective) {
	r.mu.Lock()
	l, g := &r.lanes[span], r.groups[c.Context]
	if g == nil {
		if g = (&group{members: c.Members, size: len(c.Members)}); c.Members == nil {
			g.size = r.job.Size()
		}
		g.name, r.groups[c.Context] = fmt.Sprintf("%x.%d", c.Context, g.member(0)), g
	}
	t := l.begin
	if c.Step || l.meeting.group != nil {
		if t = r.tick(); l.meeting.group != nil {
			l.meeting.step = true
			r.leave(int(span), t-1)
		}
	} else {
		l.tag = c.Tag
	}
	if !l.accesses {
		l.bytes += max(c.Send, c.Recv)
	}
	l.meeting = meeting{group: g, round: g.rounds, from: t, step: t != l.begin}
	if c.Nonblocking {
		l.started = append(l.started, l.meeting)
	}
	if r.Profile && g.size > 1 {
		if len(g.records) == g.batchLength()*recordSize {
			r.ship(g)
		}
		g.records = append(g.records, make([]byte, recordSize)...)
		setField(g.records[len(g.records)-recordSize:], arrivedAt, t)
	}
	g.rounds++
	r.mu.Unlock()
}

// complete takes the oldest collective that a site has started for the one that is complete.
func (r *Recorder) complete(span hooks.Span, started site.Call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	e := r.entries[started.Site]
	for e != nil && e.name != started.Name {
		e = e.next
	}
	if e != nil && len(e.started) > 0 {
		l := &r.lanes[span]
		l.meeting = e.started[0]
		l.meeting.from, l.meeting.step, l.meeting.resumed = l.since, false, true
		if len(e.started) == 1 {
			e.started = e.started[:0]
		} else {
			e.started = e.started[1:]
		}
	}
}

// leave ends the meeting of a lane's call.
func (r *Recorder) leave(lane int, t int64) {
	l := &r.lanes[lane]
	m := &l.meeting
	if at := (m.round - m.group.first) * recordSize; at >= 0 && at < len(m.group.records) {
		record := m.group.records[at:]
		setField(record, waitedFrom, m.from)
		setField(record, waitedTo, t)
		setField(record, waitedIn, int64(l.id))
	}
	if m.step && r.log != nil {
		r.log.step(lane, &l.call, t)
	}
}

func (r *Recorder) free(context uint64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if g := r.groups[context]; g != nil {
		r.ship(g)
		delete(r.groups, context)
	}
}

// ship sends a group's records to the member whose turn it is to sum them up.
func (r *Recorder) ship(g *group) {
	if len(g.records) == 0 {
		return
	}
	b := &batch{Key: batchKey{g.name, g.first}, Size: g.size, Sites: map[int64]profile.Site{}}
	for at, last := 0, int64(-1); at < len(g.records); at += recordSize {
		if id := field(g.records[at:], waitedIn); id != last {
			b.Sites[id], last = r.byID[id].row.Site, id
		}
	}
	r.post(g.member(g.first/g.batchLength()%g.size), message{Kind: records, Batch: b}, g.records)
	g.first, g.records = g.rounds, g.records[:0]
}
