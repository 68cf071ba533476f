package trial

import (
	"testing"
	"time"
)

// slowCopies makes some copies, of which every third is disturbed, and returns how many went the slower way.
func slowCopies(tr *Trial, rules *Rules, copies int, usual, other time.Duration) (slow int) {
	for i := range copies {
		isOther, timed := tr.Next(rules)
		took := usual
		if isOther {
			took = other
		}
		if took > min(usual, other) {
			slow++
		}
		if i%3 == 0 {
			took = time.Second
		}
		if timed {
			tr.Record(isOther, 64<<10, took)
		}
	}
	return slow
}

func TestTrialFollowsTheFasterWay(t *testing.T) {
	var tr Trial
	rules := &Rules{Run: 3, Copies: 32}
	for _, usual := range []time.Duration{500, 2000, 500} {
		if slow := slowCopies(&tr, rules, rules.Copies, usual, 1000); slow != rules.Run {
			t.Errorf("%d of %d copies went the slower way, want %d", slow, rules.Copies, rules.Run)
		}
	}
}

func TestChoiceStandsForItsLife(t *testing.T) {
	if slow := slowCopies(new(Trial), &Rules{Run: 3, Copies: 32, Life: time.Hour}, 100, 2000, 1000); slow != 3 {
		t.Errorf("%d copies went the slower way, want 3", slow)
	}
}

func TestMarginKeepsTheUsualWay(t *testing.T) {
	if slow := slowCopies(new(Trial), &Rules{Run: 3, Copies: 32, Margin: 50}, 32, 1400, 1000); slow != 29 {
		t.Errorf("%d copies went the usual way, want 29", slow)
	}
}
