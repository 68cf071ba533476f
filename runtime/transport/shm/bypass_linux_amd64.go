package shm

import (
	"sync/atomic"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/trial"
	"golang.org/x/sys/cpu"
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
	if bypass {
		whole := len(payload) &^ (lineSize - 1)
		writeThrough(&memory[0], &payload[0], whole)
		copy(memory[whole:], payload[whole:])
	} else if cpu.X86.HasERMS {
		overwrite(&memory[0], &payload[0], len(payload))
	} else {
		copy(memory, payload)
	}
	if timed {
		new(atomic.Uint32).Add(1) // waits for the stores
		r.bypass.Record(bypass, len(payload), time.Since(start))
	}
}

// writeThrough copies n bytes, a positive number of whole lines, past the caches. dst starts a line.
//
//go:noescape
func writeThrough(dst, src *byte, n int)

// overwrite copies n bytes with the string instruction, which takes whole lines from another core
// without fetching what they held. Go's copy uses it only on Intel's processors.
//
//go:noescape
func overwrite(dst, src *byte, n int)
