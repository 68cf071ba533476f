package shm

import (
	"runtime"
	"testing"
)

// A sleeper that Go's scheduler took for running would hold up the collections for ever.
func TestSleepOnLeavesTheProcessor(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const rings = 10
	s, heard := new(slot), make(chan uint32)
	go func() {
		for last := range uint32(rings) {
			for s.bell.Load() == last {
				sleepOn(&s.bell, last)
			}
			heard <- s.bell.Load()
		}
	}()
	for want := uint32(1); want <= rings; want++ {
		runtime.GC()
		s.ringBell()
		if got := <-heard; got != want {
			t.Fatalf("heard ring %d, want %d", got, want)
		}
	}
}
