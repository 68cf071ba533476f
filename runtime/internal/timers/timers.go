// Package timers lists the timers that are pending in this process. Go's own deadlock detector
// looks at the same heaps, but no public interface shows them, and without them a rank that
// waits for a timer can't be told from one that is stuck.
//
// The package only reads the runtime's memory. It finds each field by name in the type
// descriptions that every binary carries, and checks the result on a timer of its own. So a
// release of Go that moves a field changes nothing, and one that drops it gives an error.
//
// It takes no locks. A timer that is being added, moved or run may be missed or listed wrongly,
// so a caller that relies on a timer's absence must look more than once.
package timers

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Timer is a pending timer that will call a function or wake goroutines from a channel.
// Those behind time.Sleep and I/O deadlines are left out, since a goroutine's state shows them.
type Timer struct {
	// Func names the function that it will call, if any.
	Func string
	// Waiters are the goroutines that wait on its channel, or on that of its context.
	Waiters []uint64
}

// Pending returns the process's timers, with those of the caller's synctest bubble.
func Pending() ([]Timer, error) {
	l, err := checkedLayout()
	if err != nil {
		return nil, err
	}
	return l.pending()
}

var checkedLayout = sync.OnceValues(func() (*layout, error) {
	l, err := findLayout()
	if err == nil {
		err = l.check()
	}
	if err != nil {
		return nil, fmt.Errorf("this version of mpivet can't see the timers of %s: %w", runtime.Version(), err)
	}
	return l, nil
})

func probe() {}

// check reports whether l shows a timer that is known to be there.
func (l *layout) check() error {
	defer time.AfterFunc(time.Hour, probe).Stop()
	for range 100 {
		all, _ := l.pending()
		if slices.ContainsFunc(all, func(t Timer) bool { return strings.HasSuffix(t.Func, "/timers.probe") }) {
			return nil
		}
	}
	return errors.New("its heaps do not hold them")
}

var errChanging = errors.New("timers are being set")

// maxList bounds a heap or a queue, whose links may be stale.
const maxList = 1 << 24

func (l *layout) pending() (all []Timer, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil { // a stale address
			all, err = nil, errChanging
		}
	}()
	heaps := l.heaps()
	if heaps == nil {
		return nil, errChanging
	}
	for _, heap := range heaps {
		entries, n := word(heap), word(heap+wordSize)
		for i := range min(n, maxList) {
			timer := word(entries + i*l.entrySize + l.entryTimer)
			// A timer that was stopped or has run stays in its heap for a while, with no time.
			if timer == 0 || load[int64](timer+l.timerWhen) == 0 {
				continue
			}
			if t := l.read(timer); t.Func != "" || len(t.Waiters) > 0 {
				all = append(all, t)
			}
		}
	}
	return all, nil
}

func (l *layout) read(timer uintptr) Timer {
	action, arg := word(word(timer+l.timerFunc)), word(timer+l.timerArg+wordSize)
	switch name := nameOf(action); {
	case name == "time.sendTime":
		return Timer{Waiters: l.receivers(arg)}
	case name == "time.goFunc":
		if done, ok := l.onlyCloses(timer, arg); ok {
			return Timer{Waiters: l.receivers(done)}
		}
		return Timer{Func: nameOf(word(arg))}
	case strings.HasPrefix(name, "runtime."):
		return Timer{}
	}
	return Timer{Func: nameOf(action)}
}

// onlyCloses reports whether a timer ends a context on which no other context or function
// depends, and returns that context's channel, if it has one.
func (l *layout) onlyCloses(timer, closure uintptr) (done uintptr, ok bool) {
	if !strings.HasPrefix(nameOf(word(closure)), "context.WithDeadline") {
		return 0, false
	}
	ctx := word(closure + wordSize)
	if word(ctx+l.contextTimer)+l.innerTimer != timer {
		return 0, false
	}
	// A map starts with its length.
	if children := word(ctx + l.contextChildren); children != 0 && load[uint64](children) != 0 {
		return 0, false
	}
	return word(ctx + l.contextDone + wordSize), true
}

// receivers returns the goroutines that wait to receive from a channel.
func (l *layout) receivers(channel uintptr) (ids []uint64) {
	if channel == 0 {
		return nil
	}
	for w := word(channel + l.firstReceiver); w != 0 && len(ids) <= runtime.NumGoroutine(); w = word(w + l.nextWaiter) {
		ids = append(ids, load[uint64](word(w+l.waiterGoroutine)+l.goroutineID))
	}
	return ids
}

// nameOf names the function that starts at pc, and not one that is inlined there.
func nameOf(pc uintptr) string {
	frames := runtime.CallersFrames([]uintptr{pc + 1, 0})
	for name := "a function"; ; {
		frame, more := frames.Next()
		if name = cmp.Or(frame.Function, name); !more {
			return name
		}
	}
}
