package mpigo

import (
	"slices"
	"time"
)

// alarms are a job's time limits, earliest first. Unlike timers they can be put off together.
type alarms []alarm

type alarm struct {
	at   time.Time
	ring func()
}

func (a *alarms) set(after time.Duration, ring func()) {
	*a = append(*a, alarm{time.Now().Add(after), ring})
	slices.SortStableFunc(*a, func(x, y alarm) int { return x.at.Compare(y.at) })
}

// due fires when ringFirst should be called.
func (a alarms) due() <-chan time.Time {
	if len(a) == 0 {
		return nil
	}
	return time.After(time.Until(a[0].at))
}

func (a *alarms) ringFirst() {
	first := (*a)[0]
	*a = (*a)[1:]
	first.ring()
}

func (a alarms) postpone(d time.Duration) {
	for i := range a {
		a[i].at = a[i].at.Add(d)
	}
}
