//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"runtime"

	"github.com/mpivet/mpivet/runtime/transport"
)

// A transfer is a pinned buffer and, while it is in a queue, its request.
type transfer struct {
	buf     []byte
	pinner  runtime.Pinner
	request request
	stream  uint64 // the id to report, on a stream's last piece
	next    *transfer

	// These are set once a frame has arrived.
	header  transport.Header
	payload []byte
}

func pinned(buf []byte) *transfer {
	t := &transfer{buf: buf}
	t.pinner.Pin(&buf[0])
	return t
}

type queue struct {
	first, last *transfer
	length      int
}

func (e *endpoint) enqueue(p *peer, q *queue, t *transfer, r request) {
	t.request, t.next = r, nil
	if q.length++; q.first == nil {
		q.first = t
	} else {
		q.last.next = t
	}
	q.last = t
	if !p.isBusy {
		p.isBusy, e.busy = true, append(e.busy, p)
	}
}

// finished removes and returns the oldest transfer if it is done.
func (e *endpoint) finished(q *queue) *transfer {
	t := q.first
	if t == nil || !e.net.test(t.request) {
		return nil
	}
	q.first = t.next
	q.length--
	return t
}

// newFrame returns a transfer with room for any frame.
func (e *endpoint) newFrame() (t *transfer) {
	if n := len(e.spare); n > 0 {
		t, e.spare = e.spare[n-1], e.spare[:n-1]
		return t
	}
	return pinned(make([]byte, maxFrame))
}

func (e *endpoint) recycle(frame *transfer) {
	if len(e.spare) < maxSpare {
		e.spare = append(e.spare, frame)
	} else {
		frame.pinner.Unpin()
	}
}
