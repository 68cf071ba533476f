package tcp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/mpivet/mpivet/runtime/transport"
)

// A recorder is a sink that describes what it gets.
type recorder struct{ events []string }

func (r *recorder) Frame(peer int, h *transport.Header, payload []byte) {
	r.events = append(r.events, fmt.Sprintf("frame %d from %d: %s", h[0], peer, payload))
}
func (r *recorder) Streamed(id uint64) { r.events = append(r.events, fmt.Sprint("streamed ", id)) }
func (r *recorder) Lost(peer int, cause error) {
	r.events = append(r.events, fmt.Sprint("lost ", peer, ": ", cause))
}

// A trickle is a source that gives at most step bytes at a time.
type trickle struct {
	data []byte
	step int
}

func (t *trickle) read(b []byte) (int, error) {
	if len(t.data) == 0 {
		return 0, io.EOF
	}
	n := copy(b[:min(len(b), t.step)], t.data)
	t.data = t.data[n:]
	return n, nil
}

func record(kind, size int, body ...[]byte) []byte {
	prefix := make([]byte, prefixSize)
	putPrefix(prefix, kind, size)
	return append(prefix, bytes.Join(body, nil)...)
}

func frame(payload string) []byte {
	return record(kindFrame, len(payload), (&transport.Header{9})[:], []byte(payload))
}

func chunk(id uint64, data string) []byte {
	return record(kindChunk, len(data), binary.LittleEndian.AppendUint64(nil, id), []byte(data))
}

// decode reads all of data, expecting a stream of 6 bytes as number 7.
func decode(data []byte, step int) (events []string, stream string, err error) {
	var d decoder
	var sink recorder
	memory := []byte("......guard")
	d.expect(7, memory[:6])
	src, buf := &trickle{data, step}, make([]byte, inputSize)
	for err == nil {
		_, err = d.read(src, buf, 1, &sink)
	}
	return sink.events, string(memory), err
}

var sample = slices.Concat(frame(""), chunk(7, "abcd"), frame("hi"), chunk(7, "ef"), record(kindGoodbye, 0))

func TestDecodeInAnyPieces(t *testing.T) {
	want := []string{"frame 9 from 1: ", "frame 9 from 1: hi", "streamed 7"}
	for step := 1; step <= len(sample); step++ {
		if got, stream, err := decode(sample, step); !slices.Equal(got, want) || stream != "abcdefguard" || err != errGoodbye {
			t.Fatalf("%d bytes at a time: got %q, %q, %v", step, got, stream, err)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for name, data := range map[string][]byte{
		"oversized frame": record(kindFrame, maxPayload+1),
		"oversized chunk": chunk(7, "1234567"),
		"empty chunk":     chunk(7, ""),
		"unknown stream":  chunk(8, "x"),
		"garbage":         []byte("GET / HTTP/1.1\r\n"),
	} {
		if events, stream, err := decode(data, len(data)); !errors.Is(err, errProtocol) || events != nil || stream != "......guard" {
			t.Errorf("%s: got %q, %q, %v", name, events, stream, err)
		}
	}
}

// FuzzDecoder checks that no input gets past a stream's end, and that how it is cut makes no difference.
func FuzzDecoder(f *testing.F) {
	f.Add(sample, uint8(3))
	f.Add(record(kindFrame, 1<<24-1), uint8(0))
	f.Fuzz(func(t *testing.T, data []byte, step uint8) {
		want, wantStream, wantErr := decode(data, inputSize)
		got, stream, err := decode(data, int(step)+1)
		if !slices.Equal(got, want) || stream != wantStream || err.Error() != wantErr.Error() || stream[6:] != "guard" {
			t.Errorf("whole: %q, %q, %v\nin pieces: %q, %q, %v", want, wantStream, wantErr, got, stream, err)
		}
	})
}
