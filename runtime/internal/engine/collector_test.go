package engine

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"
)

func TestCollectionsAreSeen(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	if runtime.GC(); collecting() {
		t.Fatal("a collection is seen after it has ended")
	}
	var seen atomic.Bool
	var collector sync.WaitGroup
	collector.Go(func() {
		defer seen.Store(true)
		for i := 0; !seen.Load(); i++ {
			if runtime.GC(); i == 10_000 {
				t.Error("no collection was seen")
				return
			}
		}
	})
	for !collecting() && !seen.Load() {
		runtime.Gosched()
	}
	seen.Store(true)
	collector.Wait()
}
