package engine

import (
	"bytes"
	"context"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/transport"
	"github.com/mpivet/mpivet/runtime/transport/inproc"
	"github.com/mpivet/mpivet/runtime/transport/shm"
	"github.com/mpivet/mpivet/runtime/transport/tcp"
)

// While its engine is locked, a rank is as good as stopped.
func TestDeadlinesWithAStoppedPeer(t *testing.T) {
	want := make([]byte, 2<<20)
	rand.NewChaCha8([32]byte{}).Read(want)
	// expire starts op, and ends its context at once.
	expire := func(e *Engine, op *Op) error {
		ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
		op.Ctx = ctx
		e.Start(op)
		cancel()
		e.Wait(op.Call, op)
		return op.Err
	}
	for _, c := range []transport.Component{inproc.Component, shm.Component, tcp.Component} {
		for name, test := range map[string]func(t *testing.T, a, b *Engine){
			"send": func(t *testing.T, a, b *Engine) {
				stopped := b.Lock()
				err := expire(a, sendOp(want, 1, 0))
				stopped.Unlock()
				if a.Flush(Op{}.Call); err != context.Canceled || len(b.Snapshot().Messages) > 0 {
					t.Errorf("got %v, and left %v", err, b.Snapshot().Messages)
				}
			},
			"send to a posted receive": func(t *testing.T, a, b *Engine) {
				out, recv := bytes.Clone(want), recvOp(make([]byte, len(want)), 0, 0)
				b.Start(recv)
				stopped := b.Lock()
				expire(a, sendOp(out, 1, 0))
				clear(out)
				stopped.Unlock()
				if b.Wait(recv.Call, recv); recv.Err != nil || !bytes.Equal(recv.Buffer.Data, want) {
					t.Errorf("the message is not as it was sent: %v", recv.Err)
				}
			},
			"receive": func(t *testing.T, a, b *Engine) {
				send, later := sendOp(want, 1, 0), sendOp([]byte{1}, 1, 0)
				a.lock()
				a.startAll([]*Op{send, later}, transport.Idle)
				b.Do(&Op{Params: Params{Kind: Probe}})
				first, second := recvOp(make([]byte, len(want)), 0, 0), recvOp(make([]byte, len(want)), AnySource, AnyTag)
				err := expire(b, first)
				clear(first.Buffer.Data)
				a.unlock()
				b.Do(second)
				a.Wait(send.Call, send, later)
				if err != context.Canceled || send.Err != nil || !bytes.Equal(second.Buffer.Data, want) || bytes.Count(first.Buffer.Data, []byte{0}) < len(want) {
					t.Errorf("the message did not go whole to the next receive alone: %v, %v, %v", err, send.Err, second.Err)
				}
			},
		} {
			t.Run(c.Name+"/"+name, func(t *testing.T) {
				t.Parallel()
				engines := connected(t, 2, c)
				engines[0].Start(sendOp(nil, 1, 1))
				engines[1].Do(recvOp(nil, 0, 1))
				test(t, engines[0], engines[1])
			})
		}
	}
}

func TestFailedReceiveHasItsBufferBack(t *testing.T) {
	engines := connected(t, 2, shm.Component)
	a, b := engines[0], engines[1]
	send, recv := sendOp(bytes.Repeat([]byte{1}, 2<<20), 1, 0), recvOp(make([]byte, 2<<20), 0, 0)
	a.lock()
	a.startAll([]*Op{send}, transport.Idle)
	b.Do(&Op{Params: Params{Kind: Probe}})
	b.Start(recv) // asks the sender to write half
	b.Fail(context.Canceled)
	b.Wait(recv.Call, recv)
	clear(recv.Buffer.Data)
	for a.progress(true) {
	}
	a.unlock()
	if i := bytes.IndexByte(recv.Buffer.Data, 1); i >= 0 {
		t.Errorf("the sender wrote at %d after the receive had failed", i)
	}
}
