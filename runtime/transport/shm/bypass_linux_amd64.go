package shm

import (
	"sync/atomic"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/trial"
)

// The margin is for the reader, which then has to go to memory.
var bypassRules = trial.Rules{Run: 3, Copies: 16, Life: 2 * time.Millisecond, Margin: 50}

// copyLong copies a long payload to the ring. Taking its lines back from a reader that shares no
// cache with this core costs twice as much as writing them to memory, and so that is tried too.
func (r *ring) copyLong(memory, payload []byte) {
	bypass, timed := r.bypass.Next(&bypassRules)
	var start time.Time
	if timed {
		start = time.Now()
	}
	whole := 0
	if bypass {
		whole = len(payload) &^ (lineSize - 1)
		writeThrough(&memory[0], &payload[0], whole)
	}
	if copy(memory[whole:], payload[whole:]); timed {
		new(atomic.Uint32).Add(1) // waits for the stores
		r.bypass.Record(bypass, len(payload), time.Since(start))
	}
}

// writeThrough copies n bytes, a positive number of whole lines, past the caches. dst starts a line.
//
//go:noescape
func writeThrough(dst, src *byte, n int)
