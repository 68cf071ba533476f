// Package transporttest is the suite that every transport must pass.
package transporttest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/arena"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/transport"
)

// Run checks that a component keeps the promises of [transport.Transport], and those of
// [transport.Streamer], [transport.Reader] and [transport.Peeker] if it makes them.
// It then sends views and runs an exchange over it. All ranks live in the test's process.
func Run(t *testing.T, c transport.Component) {
	for _, test := range []struct {
		name  string
		ranks int
		run   func(*testing.T, *network)
	}{
		{"Sizes", 2, testSizes},
		{"AllToAll", 5, testAllToAll},
		{"Wake", 2, testWake},
		{"Backpressure", 2, testBackpressure},
		{"GracefulClose", 2, testGracefulClose},
		{"Lost", 3, testLost},
		{"Streams", 2, testStreams},
		{"Read", 2, testRead},
		{"Revoke", 2, testRevoke},
		{"Peek", 2, testPeek},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, connect(t, c, test.ranks)) })
	}
	t.Run("Views", func(t *testing.T) { runJob(t, c, 3, testViews) })
	t.Run("Exchange", func(t *testing.T) { runJob(t, c, 3, testExchange) })
}

// noise returns n bytes that depend on seed.
func noise(seed, n int) []byte {
	data := make([]byte, n)
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], uint64(seed))
	rand.NewChaCha8(key).Read(data)
	return data
}

func newFrame(seed, n int) frame {
	data := noise(seed, transport.HeaderSize+n)
	return frame{transport.Header(data), data[transport.HeaderSize:]}
}

// around returns 0, and the sizes up to limit that are next to it, to a page or to a power of two.
func around(limit int) []int {
	sizes := []int{0, limit - 1, limit, min(3*os.Getpagesize(), limit)}
	for n := 2; n < limit; n *= 2 {
		sizes = append(sizes, n-1, n, n+1)
	}
	return sizes
}

func testSizes(t *testing.T, n *network) {
	limits := n.ranks[0].Limits()
	if limits.Payload < 1024 || limits.Eager > limits.Payload || limits != n.ranks[1].Limits() {
		t.Fatalf("the ranks' limits are %+v and %+v", limits, n.ranks[1].Limits())
	}
	sizes := around(limits.Payload)
	for size := range 200 {
		sizes = append(sizes, size)
	}
	var frames []frame
	for i, size := range sizes {
		frames = append(frames, newFrame(i, size))
	}
	n.each(func(r *rank) {
		for _, f := range frames {
			r.send(1-r.id, f)
		}
		r.expect(1-r.id, frames)
	})
}

func testAllToAll(_ *testing.T, n *network) {
	limit := min(n.ranks[0].Limits().Payload, 16<<10)
	stream := func(from, to int) (frames []frame) {
		random := rand.New(rand.NewPCG(uint64(from), uint64(to)))
		for range 600 {
			frames = append(frames, newFrame(random.Int(), random.IntN(limit+1)>>random.IntN(10)))
		}
		return frames
	}
	n.each(func(r *rank) {
		for peer := range r.peers() {
			for _, f := range stream(r.id, peer) {
				r.send(peer, f)
			}
		}
		for peer := range r.peers() {
			r.expect(peer, stream(peer, r.id))
		}
	})
}

// Every turn of a ping-pong races a Send against an Arm.
func testWake(_ *testing.T, n *network) {
	n.each(func(r *rank) {
		for i := range 300 {
			f := newFrame(i, 8)
			if i%2 == r.id {
				r.send(1-r.id, f)
			} else {
				r.expect(1-r.id, []frame{f})
			}
		}
	})
}

// fill sends to a rank that does not poll until a frame is refused, and returns those taken.
func fill(t *testing.T, r *rank, peer int) (frames []frame) {
	const limit = 256 << 20
	f := newFrame(0, r.Limits().Payload)
	for total := 0; r.Send(peer, &f.header, f.payload); total += len(f.payload) {
		if total > limit {
			t.Fatalf("a peer that does not poll took more than %d bytes", limit)
		}
		frames = append(frames, f)
		binary.LittleEndian.PutUint64(f.header[:], uint64(len(frames)))
	}
	return frames
}

func testBackpressure(t *testing.T, n *network) {
	n.greet()
	taken, last := fill(t, n.ranks[0], 1), newFrame(1, n.ranks[0].Limits().Payload)
	n.each(func(r *rank) {
		if r.id == 0 {
			r.send(1, last)
		} else {
			r.expect(0, append(taken, last))
		}
	})
}

func testGracefulClose(t *testing.T, n *network) {
	n.greet()
	frames := []frame{newFrame(1, 0), newFrame(2, 1000), newFrame(3, 8)}
	n.each(func(r *rank) {
		if r.id == 0 {
			for _, f := range frames {
				r.send(1, f)
			}
			r.close(true)
		}
	})
	n.each(func(r *rank) {
		if r.id == 1 {
			r.expect(0, frames)
			r.flood(0)
			if len(r.lost) > 0 {
				t.Error("a rank that closed gracefully was reported lost")
			}
		}
	})
}

func testLost(t *testing.T, n *network) {
	n.greet()
	n.ranks[2].close(false)
	n.each(func(r *rank) {
		if r.id == 2 {
			return
		}
		r.await("the loss of rank 2", func() bool { return len(r.lost) > 0 })
		r.flood(2)
		r.send(1-r.id, newFrame(0, 8))
		r.expect(1-r.id, []frame{newFrame(0, 8)})
		if fmt.Sprint(r.lost) != "[2]" {
			t.Errorf("rank %d lost %v, want [2]", r.id, r.lost)
		}
	})
}

func testStreams(t *testing.T, n *network) {
	if _, ok := n.ranks[0].Transport.(transport.Streamer); !ok {
		t.Skip("not a Streamer")
	}
	sizes := []int{1, 4097, 3<<20 + 1, 100}
	n.each(func(r *rank) {
		s, peer := r.Transport.(transport.Streamer), 1-r.id
		var buffers [][]byte
		for i, size := range sizes {
			buffers = append(buffers, make([]byte, size))
			s.Expect(peer, uint64(1+i), buffers[i])
		}
		hello := newFrame(0, 8)
		r.send(peer, hello)
		r.expect(peer, []frame{hello})
		for i, size := range sizes {
			s.Stream(peer, uint64(100+i), uint64(1+i), noise(10*i+r.id, size))
			r.send(peer, hello)
		}
		r.await("the streams", func() bool { return len(r.streamed) == 2*len(sizes) })
		for i, size := range sizes {
			r.expect(peer, []frame{hello})
			if !bytes.Equal(buffers[i], noise(10*i+peer, size)) || !r.streamed[uint64(1+i)] || !r.streamed[uint64(100+i)] {
				t.Errorf("rank %d: the stream of %d bytes is wrong or was not reported", r.id, size)
			}
		}
	})
}

func testPeek(t *testing.T, n *network) {
	if _, ok := n.ranks[0].Transport.(transport.Peeker); !ok {
		t.Skip("not a Peeker")
	}
	n.greet()
	from, to := n.ranks[0], n.ranks[1].Transport.(transport.Peeker)
	for i := range 2000 {
		want := newFrame(i, i%1024)
		if h, _ := to.Peek(0); h != nil || !from.Send(1, &want.header, want.payload) {
			t.Fatalf("after %d frames were skipped, there is still one, or no room", i)
		}
		for range 2 {
			if h, payload := to.Peek(0); h == nil || *h != want.header || !bytes.Equal(payload, want.payload) {
				t.Fatalf("frame %d is not the one that was sent", i)
			}
		}
		to.Skip(0)
	}
}

func testRead(t *testing.T, n *network) {
	from, ok := n.ranks[0].Transport.(transport.Reader)
	if !ok {
		t.Skip("not a Reader")
	}
	for _, size := range around(4 << 20)[1:] {
		want := noise(size, size)
		outside, err := arena.Alloc(size + 1)
		if err != nil {
			t.Fatal(err)
		}
		copy(outside[1:], want)
		for _, src := range [][]byte{want, outside[1:]} {
			for _, sender := range []transport.Attendance{transport.Absent, transport.Busy, transport.Idle} {
				to, region, dst := n.ranks[1].Transport.(transport.Reader), from.Expose(src, sender), make([]byte, size+1)
				part, rest := to.Divide(region, dst[:size])
				copied := to.Read(0, region, dst[:part]) && (part == size || from.Write(1, rest, src[part:]))
				if copied && !bytes.Equal(dst[:size], want) || dst[size] != 0 {
					t.Errorf("copying %d bytes gave other data", size)
				}
			}
		}
		if err := arena.Free(runs.Address(outside)); err != nil {
			t.Fatal(err)
		}
	}
}

func testRevoke(t *testing.T, n *network) {
	from, ok := n.ranks[0].Transport.(transport.Reader)
	if !ok {
		t.Skip("not a Reader")
	}
	n.greet()
	const size = 1 << 20
	to, src, dst := n.ranks[1].Transport.(transport.Reader), noise(0, size), make([]byte, size)
	region := from.Expose(src, transport.Idle)
	part, rest := to.Divide(region, dst)
	if !from.Revoke() || !to.Revoke() {
		t.Fatal("a peer counts as writing")
	}
	if part < size && from.Write(1, rest, src[part:]) || !bytes.Equal(dst, make([]byte, size)) {
		t.Error("a revoked region was written to")
	}
	if to.Read(0, region, dst[:part]) {
		t.Error("a revoked region was read")
	}
}
