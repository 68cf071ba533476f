package engine

import (
	"bytes"
	"context"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/transport"
	"github.com/mpivet/mpivet/runtime/transport/shm"
)

// A refuser stands for a system that forbids some copying between processes.
type refuser struct {
	transport.Reader
	reads, writes bool
}

func (r refuser) Read(peer int, from transport.Region, dst []byte) bool {
	return !r.reads && r.Reader.Read(peer, from, dst)
}

func (r refuser) Write(peer int, to transport.Region, src []byte) bool {
	return !r.writes && r.Reader.Write(peer, to, src)
}

func TestLongMessagesWhereCopyingIsRefused(t *testing.T) {
	for name, r := range map[string]refuser{
		"nothing": {}, "reads": {reads: true}, "writes": {writes: true}, "both": {reads: true, writes: true},
	} {
		t.Run(name, func(t *testing.T) {
			c := shm.Component
			c.Open = func(ctx context.Context, cfg transport.Config) (transport.Transport, error) {
				opened, err := shm.Component.Open(ctx, cfg)
				if err != nil {
					return nil, err
				}
				return refuser{opened.(transport.Reader), r.reads, r.writes}, nil
			}
			engines := connected(t, 2, c)
			for _, size := range []int{8<<10 + 1, 32<<10 - 1, 32 << 10, 32<<10 + 1, 1<<20 + 3} {
				for i := range 2*idleRules.Run + 1 {
					transfer(t, engines[0], engines[1], size, i > 0)
				}
			}
		})
	}
}

func transfer(t *testing.T, from, to *Engine, size int, senderWaits bool) {
	out, in := make([]byte, size), make([]byte, size+1)
	rand.NewChaCha8([32]byte{byte(size)}).Read(out)
	send, recv := sendOp(out, 1, 0), recvOp(in, 0, 0)
	var sender sync.WaitGroup
	if senderWaits {
		sender.Go(func() { from.Do(send) })
	} else {
		from.Start(send)
	}
	to.Do(recv)
	sender.Wait()
	from.Wait(site.Call{}, send)
	if send.Err != nil || recv.Err != nil || !bytes.Equal(in, append(out, 0)) {
		t.Errorf("%d bytes arrived wrong, with the errors %v and %v", size, send.Err, recv.Err)
	}
}
