package engine

import (
	"math/bits"
	"time"
)

// A trial finds out whether a peer's messages of about one size come sooner in frames, or copied
// directly: divided if the sender is idle, and by the receiver alone if it is busy.
// Frames win between cores that share a cache and lose by half between others, and a hypervisor
// may move a core at any time. So out of every 256 messages the first few are timed, one way and
// then the other, and the rest go the way that was faster.
type trial struct {
	count uint8
	best  [2]time.Duration // for a MiB, in frames and directly
}

const (
	// trialRun is how many messages in a row are timed. The first finds the caches as the other way left them.
	trialRun = 3
	// maxTrialShift bounds the sizes that are tried. For longer messages the transport decides.
	maxTrialShift = 20
)

// trialFor returns the trial for messages like the one that op has matched, or nil.
func (p *peer) trialFor(op *Op) *trial {
	class := bits.Len(uint(op.Got.Bytes))
	if class > maxTrialShift {
		return nil
	}
	if p.trials == nil {
		p.trials = new([2][maxTrialShift + 1]trial)
	}
	if op.busySender {
		return &p.trials[1][class]
	}
	return &p.trials[0][class]
}

// next reports whether the next message should come in frames, and whether it is to be timed.
func (t *trial) next() (frames, timed bool) {
	n := t.count
	t.count++
	if n == 0 {
		t.best = [2]time.Duration{}
	}
	if n < 2*trialRun {
		return n < trialRun, true
	}
	return t.best[0] < t.best[1], false
}

// record notes that a message of n bytes took some time.
func (t *trial) record(frames bool, n int, took time.Duration) {
	best := &t.best[1]
	if frames {
		best = &t.best[0]
	}
	if cost := took << 20 / time.Duration(n); *best == 0 || cost < *best {
		*best = cost
	}
}
