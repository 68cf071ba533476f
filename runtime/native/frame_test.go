//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/mpivet/mpivet/runtime/transport"
)

func TestFramesCarryOnlyWhatChanged(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var h, sent, received transport.Header
	got := &transfer{buf: make([]byte, maxFrame)}
	for i := range 200 {
		changes := random.IntN(8)
		for range changes {
			h[random.IntN(len(h))]++
		}
		source, kind, payload := int(random.Int32()), i%3, bytes.Repeat([]byte{byte(i)}, maxPayload>>(i%16))
		frame := encode(got.buf, source, kind, &h, &sent, payload)
		if len(frame) > prefixSize+changes*wordSize+len(payload) {
			t.Fatalf("a frame with %d changes and a payload of %d bytes takes %d", changes, len(payload), len(frame))
		}
		if got.decode(&received); got.source() != source || got.kind() != kind || got.header != h || !bytes.Equal(got.payload, payload) {
			t.Fatalf("frame %d has changed on its way", i)
		}
	}
}
