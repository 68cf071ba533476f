package engine

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/mpivet/mpivet/runtime/transport"
	"github.com/mpivet/mpivet/runtime/transport/inproc"
	"github.com/mpivet/mpivet/runtime/transport/shm"
)

// A mirror posts back what has Tag 0, and finishes its op with what has not.
type mirror struct {
	data []byte
	op   Op
}

func (m *mirror) Receive(l *Locked, p *Piece) bool {
	m.data = append(m.data[:p.Offset], p.Data...)
	if p.Last && p.Tag == 0 {
		p.Tag++
		l.Post(p.Peer, p.Heading, m.data)
	} else if p.Last {
		l.Finish(&m.op, nil)
	}
	return p.Word == 7
}

func TestPostsReachTheirHandler(t *testing.T) {
	for _, c := range []transport.Component{inproc.Component, shm.Component} {
		engines, mirrors := connected(t, 2, c), make([]mirror, 2)
		for i, e := range engines {
			l := e.Lock()
			l.Handle(Window, 3, &mirrors[i])
			l.Unlock()
		}
		for peer := range engines {
			for _, size := range []int{0, announcementSize, announcementSize + 1, 8 << 10, 1<<20 + 1} {
				data, m := make([]byte, size), &mirrors[0]
				rand.NewChaCha8([32]byte{}).Read(data)
				m.op.Params = Params{Kind: Await, Class: Window}
				l := engines[0].Lock()
				l.Start(&m.op)
				l.Post(peer, Heading{Class: Exchange, Context: 3}, data) // has no handler
				l.Post(peer, Heading{Class: Window, Context: 3, Word: 7}, data)
				l.Unlock()
				if engines[0].Wait(m.op.Call, &m.op); m.op.Err != nil || !bytes.Equal(m.data, data) {
					t.Fatalf("%s: %d bytes came back wrong from rank %d: %v", c.Name, size, peer, m.op.Err)
				}
			}
		}
	}
}
