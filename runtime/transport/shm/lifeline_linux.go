package shm

import (
	"errors"
	"io"
	"os"

	"github.com/mpivet/mpivet/runtime/transport"
	"golang.org/x/sys/unix"
)

// Each rank holds the only writing end of a pipe, its lifeline. Those that
// it talks with read from the pipe, and so learn of its end however that comes.

func newLifeline() (descriptor, error) {
	if inUserNamespace() {
		return newSocketLifeline()
	}
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return descriptor{}, os.NewSyscallError("pipe2", err)
	}
	unix.Close(ends[0])
	d, err := describe(ends[1])
	if err != nil {
		unix.Close(ends[1])
	}
	return d, err
}

func openLifeline(d descriptor) (io.ReadCloser, error) {
	pipe, err := d.open(os.O_RDONLY | unix.O_NONBLOCK)
	if err == nil {
		return pipe, nil
	}
	if inUserNamespace() || errors.Is(err, unix.ENXIO) { // which opening a socket gives
		return d.callSocketLifeline()
	}
	return nil, err
}

// watch arranges for Poll to learn of p's end.
func (e *endpoint) watch(p *peer, lifeline descriptor) (err error) {
	if p.lifeline, err = openLifeline(lifeline); err != nil {
		return err
	}
	go func() {
		if _, err := p.lifeline.Read(make([]byte, 1)); err == io.EOF || errors.Is(err, unix.ECONNRESET) {
			e.noteEnd(p)
		}
	}()
	return nil
}

func (e *endpoint) noteEnd(p *peer) {
	p.ended.Store(true)
	e.someEnded.Store(true)
	e.wake()
}

var errLost = errors.New("it ended without Finalize")

// reportEnds tells sink of the peers that were lost, after their last frames.
func (e *endpoint) reportEnds(sink transport.Sink) {
	e.someEnded.Store(false)
	for _, p := range e.peers {
		if p == nil || p.reported || !p.ended.Load() {
			continue
		}
		if p.reported = true; !p.slot.closed.Load() {
			for p.in.pending() {
				p.deliver(sink)
			}
			sink.Lost(p.rank, errLost)
		}
	}
}
