package engine

import (
	"bytes"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/transport"
)

// FuzzFrames gives any frames to an engine with operations pending. It must not panic, write
// outside a buffer, or hang.
func FuzzFrames(f *testing.F) {
	frame := func(h header, payload []byte) []byte {
		return append(append(bytes.Clone(h.wire()[:]), byte(len(payload))), payload...)
	}
	announce := frame(header{kind: frameAnnounce, shape: uint64(layout.Bytes)}, (&announcement{id: 7, bytes: 16}).wire())
	for kind := range frameControl + 2 {
		for id := range uint64(3) {
			f.Add(append(bytes.Clone(announce), frame(header{kind: kind, context: id, word: 1}, make([]byte, announcementSize))...))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		e, _ := pair(t)
		memory := make([]byte, 32)
		recv, send := recvOp(memory[8:24:24], AnySource, AnyTag), sendOp(make([]byte, 100), 1, 0)
		send.Sync = true
		e.Start(recv, send)
		for len(data) > transport.HeaderSize {
			h, rest := transport.Header(data), data[transport.HeaderSize+1:]
			n := min(int(data[transport.HeaderSize]), len(rest))
			e.lock()
			(*sink)(e).Frame(1, &h, rest[:n])
			e.progress(true)
			e.unlock()
			data = rest[n:]
		}
		e.Close(true)
		e.Wait(site.Call{}, recv, send)
		if zero := make([]byte, 8); !bytes.Equal(memory[:8], zero) || !bytes.Equal(memory[24:], zero) {
			t.Error("memory beside the receive buffer was written")
		}
	})
}
