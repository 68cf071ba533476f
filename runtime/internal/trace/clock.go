package trace

import (
	"math"
	"sync"
	"sync/atomic"
	"time"
)

// A clock gives rank 0's time, in nanoseconds since the plan's origin.
//
// It starts from the time of day, which is exact on rank 0's host. Elsewhere it asks rank 0.
// Each answer was given between question and answer, which bounds the offset on both sides.
// Only a clock that is thus proved wrong is moved, so a slow answer does no harm.
type clock struct {
	base   time.Time
	offset atomic.Int64

	mu        sync.Mutex
	low, high int64 // the bounds from all answers, until the clock is set
	set       bool
}

func (c *clock) start(origin int64, timeOfDay func() time.Time) {
	c.base, c.low, c.high = time.Now(), math.MinInt64, math.MaxInt64
	if c.offset.Store(c.base.UnixNano() - origin); timeOfDay != nil {
		c.offset.Store(timeOfDay().UnixNano() - origin)
	}
}

func (c *clock) own() int64 { return int64(time.Since(c.base)) }
func (c *clock) now() int64 { return c.own() + c.offset.Load() }

// compare takes in that rank 0 had the time t between two moments of the own clock.
func (c *clock) compare(asked, t, answered int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if low, high := t-answered, t-asked; c.set {
		c.offset.Store(min(max(c.offset.Load(), low), high))
	} else {
		c.low, c.high = max(c.low, low), min(c.high, high)
	}
}

// settle sets the clock by the answers so far. Later ones only correct its drift.
func (c *clock) settle() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if offset := c.offset.Load(); offset < c.low || offset > c.high {
		c.offset.Store(c.low + (c.high-c.low)/2)
	}
	c.set = true
}

// remote reports whether a rank is on another host than rank 0.
func (r *Recorder) remote(rank int) bool { return r.job.Host(rank) != r.job.Host(0) }

func (r *Recorder) ping() { r.post(0, message{Kind: ping, Asked: r.clock.own()}, nil) }

// align sets the clocks of other hosts. Rank 0 waits for that, so that it answers promptly.
func (r *Recorder) align() {
	const pings = 16
	if r.rank == 0 {
		r.await(time.Minute, func() bool { return r.aligned == r.job.Size()-len(r.job.LocalRanks()) })
	}
	if !r.remote(r.rank) {
		return
	}
	for range pings {
		r.ping()
		select {
		case <-r.pongs:
		case <-r.engine.Failed():
			return
		}
	}
	r.clock.settle()
	r.post(0, message{Kind: aligned}, nil)
}
