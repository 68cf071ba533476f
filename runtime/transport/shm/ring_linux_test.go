package shm

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mpivet/mpivet/runtime/transport"
)

// The smallest ring must take any frame once it is empty, also as its counters wrap.
func TestRingWraps(t *testing.T) {
	s, _ := newSegment(maxRanks / 64)
	memory, random := make([]byte, s.shape.size()), rand.New(rand.NewPCG(5, 6))
	writer, reader := s.shape.at(memory), s.shape.at(memory)
	start := position{math.MaxUint32 - 1000, math.MaxUint32 &^ (1<<20 - 1)}
	writer.next, writer.freed, reader.next, reader.freed = start, start, start, start
	writer.consumed.Store(start.pack())
	var queue [][]byte
	for i := range 50_000 {
		payload := bytes.Repeat([]byte{byte(i)}, random.IntN(maxPayload+1)>>(random.IntN(3)*4))
		if writer.write(new(transport.Header), payload) {
			queue = append(queue, payload)
		} else if len(queue) == 0 {
			t.Fatalf("an empty ring refused %d bytes", len(payload))
		}
		for ; len(queue) > 0 && (random.IntN(3) == 0 || i%500 == 0); queue = queue[1:] {
			got, after := reader.place(reader.cell(), reader.cell().size())
			if !reader.pending() || !bytes.Equal(got, queue[0]) {
				t.Fatalf("after %d writes a frame is missing or changed", i)
			}
			if reader.next = after; reader.crossed() {
				reader.release()
			}
		}
		if len(queue) == 0 && reader.pending() {
			t.Fatalf("after %d writes an empty ring has a frame", i)
		}
	}
}
