package trace

import (
	"testing"
	"time"
)

func TestClockMovesOnlyWhenProvedWrong(t *testing.T) {
	for _, test := range []struct{ guess, want int64 }{{1003, 1003}, {5, 1000}, {1e15, 1000}} {
		var c clock
		c.start(0, func() time.Time { return time.Unix(0, test.guess) })
		c.compare(0, 1010, 500) // the true offset is 1000
		c.compare(600, 2090, 1100)
		if c.settle(); c.offset.Load() != test.want {
			t.Errorf("from %d: the offset is %d, want %d", test.guess, c.offset.Load(), test.want)
		}
	}
}

func TestClockFollowsDrift(t *testing.T) {
	var c clock
	c.start(0, func() time.Time { return time.Unix(0, 1000) })
	c.settle()
	if c.compare(0, 9000, 9000); c.offset.Load() != 1000 {
		t.Errorf("a slow answer moved the offset to %d", c.offset.Load())
	}
	if c.compare(0, 1210, 20); c.offset.Load() != 1190 {
		t.Errorf("the offset is %d, want 1190", c.offset.Load())
	}
}

func TestStopwatchKeepsToTheClock(t *testing.T) {
	var c clock
	var s stopwatch
	c.start(0, nil)
	for counts := cycles() != 0; c.own() < 5*rateTime || counts && s.stretch == 0 && c.own() < int64(time.Minute); {
		if before, now, after := c.now(), s.now(&c), c.now(); now > after+stretchTime || now < before-stretchTime {
			t.Fatalf("got %d between %d and %d", now, before, after)
		}
	}
	if cycles() != 0 && s.stretch == 0 {
		t.Error("the cycles are never counted")
	}
}
