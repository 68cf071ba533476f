package mpigo

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxLine     = 64 << 20 // a longer line is forwarded in pieces
	maxWrite    = 64 << 10 // so that a slow reader is seen to move
	tailLines   = 10       // lines of standard error in the report of a failure
	tailWidth   = 500      // bytes of each
	promptDelay = 200 * time.Millisecond
)

// A sink is a file that several streams share, one whole line at a time.
type sink struct {
	mu   sync.Mutex
	w    io.Writer
	open *stream // the stream whose last line is still unfinished, if any
	err  error

	writingSince atomic.Pointer[time.Time] // nil between writes
}

// standardSinks returns the sinks of standard output and error: one, if they are one file.
func standardSinks() (stdout, stderr *sink) {
	stdout = &sink{w: os.Stdout}
	out, _ := os.Stdout.Stat()
	errs, _ := os.Stderr.Stat()
	if os.SameFile(out, errs) {
		return stdout, stdout
	}
	return stdout, &sink{w: os.Stderr}
}

// write forwards text, first ending any other stream's unfinished line.
func (k *sink) write(from *stream, text []byte) {
	k.mu.Lock()
	defer k.mu.Unlock()
	var out []byte
	if k.open != nil && k.open != from {
		out, k.open = append(out, '\n'), nil
	}
	for line := range bytes.Lines(text) {
		if k.open == nil {
			out = append(out, from.prefix...)
		}
		out, k.open = append(out, line...), nil
		if line[len(line)-1] != '\n' {
			k.open = from
		}
	}
	for piece := range slices.Chunk(out, maxWrite) {
		if k.err == nil {
			k.writingSince.Store(new(time.Now()))
			_, k.err = k.w.Write(piece)
		}
	}
	k.writingSince.Store(nil)
}

// stalled reports whether the reader has stopped taking output.
func (k *sink) stalled() bool {
	since := k.writingSince.Load()
	return since != nil && time.Since(*since) > stallTime
}

// say writes a message of mpigo's own.
func (k *sink) say(format string, args ...any) {
	k.write(new(stream), fmt.Appendf(nil, "mpigo: "+format+"\n", args...))
}

// A stream is one rank's standard output or error. It holds text back until its line is whole.
type stream struct {
	sink    *sink
	prefix  string
	prompts bool // show an unfinished line after promptDelay, since a person may have to answer it
	keeps   bool // keep the last lines

	mu      sync.Mutex
	pending []byte
	prompt  *time.Timer
	tail    []string
	crash   string // the first line of a Go crash, which its stack pushes out of the tail
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	whole := bytes.LastIndexByte(p, '\n') + 1
	if whole > 0 {
		s.pending = append(s.pending, p[:whole]...)
		s.forward()
	}
	if s.pending = append(s.pending, p[whole:]...); len(s.pending) >= maxLine {
		s.forward()
	}
	if s.prompt != nil {
		s.prompt.Stop()
	}
	if s.prompts && len(s.pending) > 0 {
		s.prompt = time.AfterFunc(promptDelay, s.flush)
	}
	return len(p), nil
}

// flush forwards an unfinished line.
func (s *stream) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.pending) > 0 {
		s.forward()
	}
}

func (s *stream) forward() {
	if s.keeps {
		for line := range bytes.Lines(s.pending) {
			s.keep(bytes.TrimRight(line, "\r\n"))
		}
	}
	s.sink.write(s, s.pending)
	s.pending = s.pending[:0]
}

func (s *stream) keep(line []byte) {
	if len(line) == 0 {
		return
	}
	text := string(line[:min(len(line), tailWidth)])
	if len(line) > tailWidth {
		text = strings.ToValidUTF8(text, "") + "..."
	}
	if strings.HasPrefix(text, "panic: ") || strings.HasPrefix(text, "fatal error: ") {
		s.crash = text
	}
	if s.tail = append(s.tail, text); len(s.tail) > tailLines {
		s.tail = s.tail[1:]
	}
}

// lastLines returns the end of what the stream wrote, after the cause of a crash if it had one.
func (s *stream) lastLines() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.crash != "" && !slices.Contains(s.tail, s.crash) {
		return append([]string{s.crash, "..."}, s.tail...)
	}
	return s.tail
}
