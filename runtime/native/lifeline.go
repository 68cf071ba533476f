//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"context"
	"sync"

	"github.com/mpivet/mpivet/runtime/transport"
	"github.com/mpivet/mpivet/runtime/transport/tcp"
)

// Lifelines are idle TCP connections to the peers on other hosts. MPI has no way to say that a
// host has gone silent, and waits for it for ever; the tcp transport notices in a known time.
// Only a line that once worked counts, so a site that blocks them loses nothing else.
type lifelines struct {
	job    transport.Job
	lose   func(rank int, cause error)
	roused chan struct{}

	mu     sync.Mutex
	tcp    transport.Transport
	heard  map[int]bool
	losses []loss
	closed bool
}

// A lifelineJob keeps the lifelines' addresses apart from those of the tcp transport itself.
type lifelineJob struct{ transport.Job }

func (j lifelineJob) Put(key string, value []byte) error { return j.Job.Put("native."+key, value) }

func (j lifelineJob) Get(rank int, key string) ([]byte, error) { return j.Job.Get(rank, "native."+key) }

func openLifelines(ctx context.Context, job transport.Job, lose func(int, error)) (l *lifelines, err error) {
	l = &lifelines{job: job, lose: lose, roused: make(chan struct{}, 1), heard: map[int]bool{}}
	l.tcp, err = tcp.Component.Open(ctx, transport.Config{Job: lifelineJob{job}, Wake: l.rouse})
	return l, err
}

func (l *lifelines) rouse() {
	select {
	case l.roused <- struct{}{}:
	default:
	}
}

func (l *lifelines) connect(ctx context.Context) error {
	err := l.tcp.Connect(ctx)
	go l.watch()
	return err
}

// hold starts a line to a rank that this one has begun to talk with, which does the same.
func (l *lifelines) hold(rank int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed && l.job.Host(rank) != l.job.Host(l.job.Rank()) {
		l.tcp.Send(rank, new(transport.Header), nil)
	}
}

func (l *lifelines) watch() {
	for range l.roused {
		l.mu.Lock()
		for !l.closed && (l.tcp.Poll(l) || !l.tcp.Arm()) {
		}
		losses, closed := l.losses, l.closed
		l.losses = nil
		l.mu.Unlock()
		if closed {
			return
		}
		for _, loss := range losses {
			l.lose(loss.rank, loss.cause)
		}
	}
}

func (l *lifelines) Frame(rank int, _ *transport.Header, _ []byte) { l.heard[rank] = true }

func (l *lifelines) Streamed(uint64) {}

func (l *lifelines) Lost(rank int, cause error) {
	if l.heard[rank] {
		l.losses = append(l.losses, loss{rank, cause})
	}
}

func (l *lifelines) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	l.tcp.Close(false)
	l.rouse()
}
