package trace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// A trace ends in one of these, which the next events overwrite.
const (
	openEnd = "\n]\n"
	cutEnd  = " ]\n" // a write has failed, and no rank may add more
)

// A file is a trace, to which several processes append.
type file struct {
	show func(string)

	mu sync.Mutex
	f  *os.File // nil once the trace has ended
}

// create makes an empty trace. It is a new file, so that a job
// which is still writing an older one at that path does it no harm.
func create(path string, show func(string)) (*file, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	_, err = f.Seek(0, io.SeekEnd)
	if f.Close(); err != nil {
		return nil, errors.New("it is a pipe or a terminal, and a trace needs a file")
	}
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		os.Remove(path)
	}
	f, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
	return &file{f: f, show: show}, err
}

// begin writes the first event, and reports whether it could.
func (f *file) begin(header []byte) bool { return f.write(header, 0) }

// join opens the trace that starts with a header, or returns nil if
// this process sees another file at its path, or can't lock it.
func join(path string, header []byte, show func(string)) *file {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil
	}
	start := make([]byte, len(header))
	if f.ReadAt(start, 0); !bytes.Equal(start, header) || lock(f) != nil {
		f.Close()
		return nil
	}
	unlock(f)
	return &file{f: f, show: show}
}

// append adds events, each of which starts with a comma and a new line. It reports whether the trace goes on.
func (f *file) append(events []byte) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.f == nil {
		return false
	}
	// Where there are no locks, rank 0 is the only one to have the file.
	if lock(f.f) == nil {
		defer unlock(f.f)
	}
	at, ok := f.end()
	return ok && f.write(events, at)
}

// end returns the place for the next events, or false if there is to be none.
func (f *file) end() (int64, bool) {
	size, _ := f.f.Seek(0, io.SeekEnd)
	var tail [len(openEnd)]byte
	at := size - int64(len(tail))
	if _, err := f.f.ReadAt(tail[:], at); err != nil || string(tail[:]) == cutEnd {
		return 0, false
	}
	if string(tail[:]) == openEnd {
		return at, true
	}
	// A rank was killed while it wrote. Its last event goes.
	block := make([]byte, 4096)
	for end := size; end > 1; end -= int64(len(block)) - 1 {
		start := max(end-int64(len(block)), 0)
		n, _ := f.f.ReadAt(block[:end-start], start)
		if i := bytes.LastIndex(block[:n], []byte(",\n")); i >= 0 {
			at = start + int64(i)
			return at, f.f.Truncate(at) == nil
		}
	}
	return 0, false
}

func (f *file) write(events []byte, at int64) bool {
	_, err := f.f.WriteAt(append(events, openEnd...), at)
	if err == nil {
		return true
	}
	// The old end has room for this.
	if f.f.Truncate(at + int64(len(cutEnd))); at > 0 {
		f.f.WriteAt([]byte(cutEnd), at)
	}
	f.show(fmt.Sprintf("mpi: warning: the trace ends here, and the job goes on: %v\n", err))
	return false
}

func (f *file) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.f == nil {
		return
	}
	// A network's file system may tell of a full disk only now.
	if err := f.f.Close(); err != nil {
		f.show(fmt.Sprintf("mpi: warning: the trace may be incomplete: %v\n", err))
	}
	f.f = nil
}
