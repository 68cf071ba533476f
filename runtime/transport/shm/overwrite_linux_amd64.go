package shm

import "golang.org/x/sys/cpu"

// overwrite copies a long payload to memory that another core has in its cache. The string
// instruction takes whole lines without fetching them, but Go's copy uses it only on Intel's processors.
func overwrite(memory, payload []byte) {
	if cpu.X86.HasERMS {
		moveString(&memory[0], &payload[0], len(payload))
	} else {
		copy(memory, payload)
	}
}

//go:noescape
func moveString(dst, src *byte, n int)
