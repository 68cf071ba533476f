package engine

import (
	"math/bits"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/trial"
)

// Trials find out whether a peer's messages of about one size come sooner in frames, or copied
// directly: divided if the sender is idle, and by the receiver alone if it is busy.
// Frames win between cores that share a cache, and lose between others.
type trials struct {
	idle, busy [maxTrialShift + 1]trial.Trial
} // by the bit length of a size

// maxTrialShift bounds the sizes that are tried. For longer messages the transport decides.
const maxTrialShift = 20

var (
	idleRules = trial.Rules{Run: 3, Copies: 32, Life: 10 * time.Millisecond}
	// Two ranks that swap messages must try the same way at once, so they go by their counts alone.
	// One that copies alone does not see how long its sender then waits for the answer.
	busyRules = trial.Rules{Run: 3, Copies: 128, Margin: 10}
)

// trialFor returns the trial for messages like the one that op has matched, or nil.
func (p *peer) trialFor(op *Op) (*trial.Trial, *trial.Rules) {
	class := bits.Len(uint(op.Got.Bytes))
	if class > maxTrialShift {
		return nil, nil
	}
	if p.trials == nil {
		p.trials = new(trials)
	}
	if op.busySender {
		return &p.trials.busy[class], &busyRules
	}
	return &p.trials.idle[class], &idleRules
}
