package timers

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// processors holds the addresses of the scheduler's processors that have been found,
// by number. Each has a heap of timers, and none is ever freed.
var processors = struct {
	sync.Mutex
	found map[int32]uintptr
}{found: map[int32]uintptr{}}

// heaps returns the addresses of all heaps of timers, or nil if it could not find them all.
func (l *layout) heaps() []uintptr {
	processors.Lock()
	defer processors.Unlock()
	l.noteProcessors(l.ownProcessor())
	var heaps []uintptr
	for id, tries := int32(0), 0; int(id) < runtime.GOMAXPROCS(0); {
		if p, ok := processors.found[id]; ok {
			heaps, id = append(heaps, p+l.processorHeap), id+1
		} else if tries++; tries > 8 {
			return nil
		} else {
			l.noteProcessors(l.idleProcessor())
		}
	}
	if bubble := word(word(currentThread()+l.threadGoroutine) + l.goroutineBubble); bubble != 0 {
		heaps = append(heaps, bubble+l.bubbleHeap)
	}
	return heaps
}

func (l *layout) ownProcessor() uintptr { return word(currentThread() + l.threadProcessor) }

// idleProcessor returns the processor that was first among the idle ones, and still links to the
// rest. That is the one which takes a new goroutine while this one stays busy.
func (l *layout) idleProcessor() uintptr {
	var p atomic.Pointer[uintptr]
	go func() { p.Store(new(l.ownProcessor())) }()
	for spins := 0; p.Load() == nil; spins++ {
		if spins > 1<<20 {
			runtime.Gosched()
		}
	}
	return *p.Load()
}

// noteProcessors notes p and those that it links to. Stale links may form a circle.
func (l *layout) noteProcessors(p uintptr) {
	for n := runtime.GOMAXPROCS(0); p != 0 && n > 0; p, n = word(p+l.nextProcessor), n-1 {
		processors.found[load[int32](p+l.processorID)] = p
	}
}
