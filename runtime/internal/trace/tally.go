package trace

import (
	"slices"
	"sync"
	"time"

	"github.com/mpivet/mpivet/internal/profile"
)

// A batch is one rank's records of some rounds of a group.
type batch struct {
	Key   batchKey
	Size  int // of the group
	Sites map[int64]profile.Site

	rank    int
	records []byte
}

type batchKey struct {
	Group string
	First int
}

// A tally holds what this rank sums up for others.
type tally struct {
	tallyMu  sync.Mutex
	partial  map[batchKey][]*batch // those that some ranks have yet to send
	waits    profile.Profile       // from the rest; on rank 0 the ranks' sums are added at the end
	reported int                   // the ranks that have sent those
	aligned  int                   // the ranks that have set their clocks by this one's
}

// addBatch sums up some rounds once it has all ranks' records of them.
func (t *tally) addBatch(b *batch) {
	if t.partial == nil {
		t.partial = map[batchKey][]*batch{}
	}
	all := append(t.partial[b.Key], b)
	if t.partial[b.Key] = all; len(all) < b.Size {
		return
	}
	delete(t.partial, b.Key)
	type arrival struct {
		at   int64
		rank int
	}
	length := len(slices.MinFunc(all, func(a, b *batch) int { return len(a.records) - len(b.records) }).records)
	latest := make([]arrival, length/recordSize)
	for _, b := range all {
		for i := range latest {
			if at := field(b.records[i*recordSize:], arrivedAt); at > latest[i].at {
				latest[i] = arrival{at, b.rank}
			}
		}
	}
	for _, b := range all {
		type account struct {
			row *profile.Row
			blame
		}
		accounts := map[int64]*account{}
		for id, s := range b.Sites {
			accounts[id] = &account{row: t.waits.Row(s)}
		}
		for i, last := range latest {
			record := b.records[i*recordSize:]
			if d := min(last.at, field(record, waitedTo)) - field(record, waitedFrom); d > 0 && last.rank != b.rank {
				a := accounts[field(record, waitedIn)]
				a.add(&t.waits, a.row, b.rank, last.rank, d)
			}
		}
		for _, a := range accounts {
			a.settle(&t.waits, a.row, b.rank)
		}
	}
}

// Ranks whose collectives were out of step after an error may never send what is expected of them.
const (
	batchPatience = 5 * time.Second
	sumsPatience  = time.Minute
)

// sumUp sends this rank's sums to rank 0, which shows the profile.
func (r *Recorder) sumUp() {
	var own profile.Profile
	r.mu.Lock()
	for _, g := range r.groups {
		r.ship(g)
	}
	for _, e := range r.byID {
		e.blame.settle(&r.sums, e.row, r.rank)
	}
	own.Add(&r.sums)
	own.Rank(r.rank).Total = time.Duration(r.last - r.began)
	r.mu.Unlock()
	for _, row := range own.Rows {
		own.Rank(r.rank).InCalls += row.Time
	}
	r.await(batchPatience, func() bool { return len(r.partial) == 0 })

	if r.rank != 0 {
		r.tallyMu.Lock()
		own.Add(&r.waits)
		r.tallyMu.Unlock()
		r.post(0, message{Kind: sums, Profile: &own}, nil)
		return
	}
	if !r.await(sumsPatience, func() bool { return r.reported == r.job.Size()-1 }) {
		r.warn("the profile lacks ranks that did not finish in time")
	}
	r.tallyMu.Lock()
	defer r.tallyMu.Unlock()
	own.Add(&r.waits)
	r.Show(own.String())
}

// await waits until a condition on the tally holds, and reports false if time ran out or the job failed.
func (r *Recorder) await(patience time.Duration, holds func() bool) bool {
	limit := time.After(patience)
	for {
		r.tallyMu.Lock()
		done := holds()
		r.tallyMu.Unlock()
		if done {
			return true
		}
		select {
		case <-r.news:
		case <-limit:
			return false
		case <-r.engine.Failed():
			return false
		}
	}
}
