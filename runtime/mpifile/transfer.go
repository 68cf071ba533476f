package mpifile

import (
	"cmp"
	"fmt"
	"io"
	"math"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/claim"
	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/runs"
)

// chunk is the most bytes that one system call moves, and that a view is packed in at a time.
const chunk = 2 << 20

// A direction is that of a transfer.
type direction bool

const (
	toFile   direction = true
	fromFile direction = false
)

// A transfer moves the bytes of one buffer, which it keeps other calls away from.
type transfer struct {
	file      *File
	direction direction
	memory    runs.Set
	layout    layout.ID
	claim     *claim.Claim // nil unless it is held
	stage     []byte
}

// begin checks a buffer and claims it. Even if it fails, end must follow.
func (f *File) begin(call *comm.Call, d direction, buf any) (t *transfer, err error) {
	t = &transfer{file: f, direction: d}
	switch {
	case d == toFile && !f.writing:
		return t, fmt.Errorf("%w: the file of %v is for reading; use Create to write one", errs.ErrArgument, f.origin)
	case d == fromFile && f.writing:
		return t, fmt.Errorf("%w: the file of %v is for writing; Close it, and then Open it", errs.ErrArgument, f.origin)
	}
	if t.memory, t.layout, err = buffer.Flat(buf, d == fromFile); err != nil {
		return t, err
	}
	call.Accessed(hooks.File, hooks.File, t.memory.Len())
	c := &claim.Claim{Memory: t.memory, Write: d == fromFile, Call: new(call.Origin())}
	l := f.comm.Env().Engine().Lock()
	defer l.Unlock()
	if err = l.Claims().Take(c); err == nil {
		t.claim = c
	}
	return t, err
}

// end gives up the buffer. In strict mode it fails if that changed while it was written. It may be repeated.
func (t *transfer) end() error {
	c := t.claim
	if t.claim = nil; c == nil {
		return nil
	}
	l := t.file.comm.Env().Engine().Lock()
	defer l.Unlock()
	return l.Claims().Release(c)
}

// reaches returns the end of a stretch of the file, or why the transfer can't use that stretch.
func (t *transfer) reaches(offset, length int64) (end int64, err error) {
	f := t.file
	if offset < 0 || length > math.MaxInt64-offset {
		return 0, fmt.Errorf("%w: no file has %d bytes at offset %d", errs.ErrArgument, length, offset)
	}
	if end = offset + length; t.direction == fromFile && length > 0 && end > f.size {
		return 0, fmt.Errorf("%s is too short: it has %d bytes, and %d are wanted from offset %d: %w", f.path, f.size, length, offset, io.ErrUnexpectedEOF)
	}
	return end, nil
}

// move transfers length bytes between the buffer, from position at in its sequence, and the file at an offset.
func (t *transfer) move(at, length int, offset int64) error {
	if t.direction == toFile && length > chunk {
		reserve(t.file.data, offset, int64(length))
	}
	for length > 0 {
		n := min(length, chunk)
		var err error
		switch {
		case t.memory.Pattern == nil && t.direction == toFile:
			err = t.file.write(t.memory.Span[at:at+n], offset)
		case t.memory.Pattern == nil:
			err = t.file.read(t.memory.Span[at:at+n], offset)
		case t.direction == toFile:
			t.stage = resized(t.stage, n)
			t.memory.Pack(t.stage, at)
			err = t.file.write(t.stage, offset)
		default:
			t.stage = resized(t.stage, n)
			if err = t.file.read(t.stage, offset); err == nil {
				t.memory.Unpack(t.stage, at)
			}
		}
		if err != nil {
			return err
		}
		at, length, offset = at+n, length-n, offset+int64(n)
	}
	return nil
}

// resized returns n bytes of any content, in b's memory if they fit.
func resized(b []byte, n int) []byte {
	if n > cap(b) {
		return make([]byte, n, max(n, min(2*cap(b), chunk)))
	}
	return b[:n]
}

// worthWriteback is the shortest write that goes to the disk at once. Shorter ones gain by being merged first.
const worthWriteback = 256 << 10

func (f *File) write(data []byte, offset int64) error {
	_, err := f.data.WriteAt(data, offset)
	if err == nil && len(data) >= worthWriteback {
		startWriteback(f.data, offset, len(data))
	}
	return f.named(err)
}

func (f *File) read(data []byte, offset int64) error {
	_, err := f.data.ReadAt(data, offset)
	if err == io.EOF {
		return fmt.Errorf("%s is too short: it was cut while it was open: %w", f.path, io.ErrUnexpectedEOF)
	}
	return err
}

// record notes that a write has reached end, or has failed.
func (f *File) record(call *comm.Call, d direction, end int64, err error) {
	if d == fromFile || !f.writing {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	switch shared, isShared := err.(*sharedError); {
	case err == nil:
		f.size = max(f.size, end)
	case f.failure != nil:
	case !isShared:
		f.failure = fmt.Errorf("%v: %w", call.Origin(), err)
	case shared.Rank == f.comm.Rank(): // Close will hear it from that rank alone
		f.failure = &cause{fmt.Sprintf("%v: %s", call.Origin(), shared.Message), shared}
	}
}

// WriteAt writes buf at an offset in bytes. It is local, and leaves the shared position alone.
func (f *File) WriteAt(buf any, offset int64) error { return f.at("File.WriteAt", toFile, buf, offset) }

// ReadAt fills buf from an offset in bytes. It is local, and leaves the shared position alone.
func (f *File) ReadAt(buf any, offset int64) error { return f.at("File.ReadAt", fromFile, buf, offset) }

func (f *File) at(name string, d direction, buf any, offset int64) error {
	call := f.enter(name)
	if f != nil {
		f.transfers.RLock()
		defer f.transfers.RUnlock()
	}
	if err := f.usable(); err != nil {
		return call.Exit(err)
	}
	var end int64
	t, err := f.begin(&call, d, buf)
	if err == nil {
		end, err = t.reaches(offset, int64(t.memory.Len()))
	}
	if err == nil {
		err = t.move(0, t.memory.Len(), offset)
	}
	if err = cmp.Or(err, t.end()); err != nil || t.memory.Len() > 0 {
		f.record(&call, d, end, err)
	}
	return call.Exit(err)
}
