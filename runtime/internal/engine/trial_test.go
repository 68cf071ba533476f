package engine

import (
	"testing"
	"time"
)

func TestTrialFollowsTheFasterWay(t *testing.T) {
	var tr trial
	for _, framesWin := range []bool{true, false, true} {
		slow := 0
		for i := range 256 {
			frames, timed := tr.next()
			took := 5 * time.Microsecond
			if frames != framesWin {
				took, slow = 2*took, slow+1
			}
			if i%trialRun == 0 {
				took = time.Millisecond
			}
			if timed {
				tr.record(frames, 64<<10, took)
			}
		}
		if slow != trialRun {
			t.Errorf("%d of 256 messages went the slower way, want %d", slow, trialRun)
		}
	}
}
