// Package profile sums up where a job's time went, and says so in words.
// The runtime fills a [Profile] as the job runs, and mpigo fills one from a trace.
package profile

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"
)

// A Site is a call in the user's program.
type Site struct {
	Call string // such as "Recv" or "Halo.BarrierStep"
	File string // empty if unknown
	Line int
}

// String returns the site as "Recv at main.go:31".
func (s Site) String() string {
	if s.File == "" {
		return s.Call
	}
	return fmt.Sprintf("%s at %s:%d", s.Call, path.Base(s.File), s.Line)
}

// A Row holds the sums of one site, over all ranks.
type Row struct {
	Site
	Calls, Bytes int64
	Time         time.Duration
	// Late holds how much of Time was spent waiting for each rank to reach its side of the call.
	Late map[int]time.Duration `json:",omitempty"`
}

// Waiting returns how much of the row's time was spent waiting for late ranks.
func (r *Row) Waiting() (sum time.Duration) {
	for _, d := range r.Late {
		sum += d
	}
	// A call that awaits both a collective and a message may have waited for both at once.
	return min(sum, r.Time)
}

// A Rank holds the sums of one rank.
type Rank struct {
	Total   time.Duration `json:",omitempty"` // from Init to Finalize
	InCalls time.Duration `json:",omitempty"`
	Waiting time.Duration `json:",omitempty"`
}

// A Profile holds the sums of a job, or a part of them. The zero Profile is empty.
type Profile struct {
	Rows  []*Row
	Ranks map[int]*Rank

	index map[Site]*Row
}

// Row returns the row of a site, which it adds if need be.
func (p *Profile) Row(s Site) *Row {
	if p.index == nil {
		p.index = map[Site]*Row{}
	}
	if p.index[s] == nil {
		p.index[s] = &Row{Site: s, Late: map[int]time.Duration{}}
		p.Rows = append(p.Rows, p.index[s])
	}
	return p.index[s]
}

// Rank returns the sums of a rank, which it adds if need be.
func (p *Profile) Rank(rank int) *Rank {
	if p.Ranks == nil {
		p.Ranks = map[int]*Rank{}
	}
	if p.Ranks[rank] == nil {
		p.Ranks[rank] = new(Rank)
	}
	return p.Ranks[rank]
}

// Wait notes that one rank has waited at a site for another.
func (p *Profile) Wait(at *Row, waiter, late int, d time.Duration) {
	at.Late[late] += d
	p.Rank(waiter).Waiting += d
}

// Add adds the sums of q to those of p.
func (p *Profile) Add(q *Profile) {
	for _, from := range q.Rows {
		to := p.Row(from.Site)
		to.Calls, to.Bytes, to.Time = to.Calls+from.Calls, to.Bytes+from.Bytes, to.Time+from.Time
		for rank, d := range from.Late {
			to.Late[rank] += d
		}
	}
	for rank, from := range q.Ranks {
		to := p.Rank(rank)
		to.Total, to.InCalls, to.Waiting = to.Total+from.Total, to.InCalls+from.InCalls, to.Waiting+from.Waiting
	}
}

// Costliest returns the rows by falling time.
func (p *Profile) Costliest() []*Row {
	return slices.SortedFunc(slices.Values(p.Rows), func(a, b *Row) int {
		return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.String(), b.String()))
	})
}

// Culprit returns the rank that held the others up most, and how long they waited for it.
//
// A rank that is late only because it has itself been waiting, as in a ring, passes on another's
// delay. So the waits for a rank count less, the more it waited itself.
func (p *Profile) Culprit() (rank int, caused time.Duration) {
	late := map[int]time.Duration{}
	for _, row := range p.Rows {
		for rank, d := range row.Late {
			late[rank] += d
		}
	}
	longest := time.Duration(1)
	for _, r := range p.Ranks {
		longest = max(longest, r.Waiting)
	}
	var best float64
	for _, r := range slices.Sorted(maps.Keys(late)) {
		passedOn := float64(p.Rank(r).Waiting) / float64(longest)
		if score := float64(late[r]) * (1.01 - passedOn); score > best {
			rank, caused, best = r, late[r], score
		}
	}
	return rank, caused
}
