package codec

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// sentinels are the errors that keep their identity. Each has a bit of a uint64.
var sentinels = [...]error{
	io.EOF, io.ErrUnexpectedEOF, io.ErrShortWrite, io.ErrShortBuffer, io.ErrNoProgress, io.ErrClosedPipe,
	fs.ErrInvalid, fs.ErrPermission, fs.ErrExist, fs.ErrNotExist, fs.ErrClosed, fs.SkipDir, fs.SkipAll,
	os.ErrDeadlineExceeded, os.ErrNoDeadline, os.ErrProcessDone, exec.ErrNotFound, net.ErrClosed,
	context.Canceled, context.DeadlineExceeded, errors.ErrUnsupported,
	strconv.ErrRange, strconv.ErrSyntax, bufio.ErrTooLong, bufio.ErrBufferFull,
	errs.ErrArgument, errs.ErrBuffer, errs.ErrType, errs.ErrTruncated, errs.ErrMismatch,
	errs.ErrDeadlock, errs.ErrPeerLost, errs.ErrAborted, errs.ErrClosed,
}

// A sentError is an error as it arrives.
type sentError struct {
	text   string
	causes []error
}

func (e *sentError) Error() string   { return e.text }
func (e *sentError) Unwrap() []error { return e.causes }

// PutError writes an error's text, the sentinels that it matches, and its system error number.
func PutError(e *Encoder, v *error) {
	err := *v
	if PutBool(e, err != nil); err == nil {
		return
	}
	defer func() {
		if cause := recover(); cause != nil { // as a nil pointer in the interface does
			e.failf("a method of the error %T panics: %v", err, cause)
		}
	}()
	var matched uint64
	errno, _ := errors.AsType[syscall.Errno](err)
	bare := errno != 0 && err == error(errno)
	for i, sentinel := range sentinels {
		if errors.Is(err, sentinel) {
			matched |= 1 << i
			bare = bare || err == sentinel
		}
	}
	PutString(e, err.Error())
	PutBool(e, bare)
	Put(e, &errno)
	Put(e, &matched)
}

// GetError reads an error. One that was a bare sentinel is that sentinel again, so == works too.
func GetError(d *Decoder, v *error) {
	if !d.bool() {
		return
	}
	var (
		errno   syscall.Errno
		matched uint64
	)
	err := &sentError{text: string(d.bytes())}
	bare := d.bool()
	Get(d, &errno)
	Get(d, &matched)
	if errno != 0 {
		err.causes = append(err.causes, errno)
	}
	for i, sentinel := range sentinels {
		if matched>>i&1 != 0 {
			err.causes = append(err.causes, sentinel)
		}
	}
	if *v = err; bare && len(err.causes) > 0 {
		*v = err.causes[0]
	}
}
