package engine

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/transport"
	"github.com/mpivet/mpivet/runtime/transport/inproc"
	"github.com/mpivet/mpivet/runtime/transport/shm"
)

// The model is two lists that are searched from the start.
func TestMatchingAgainstLists(t *testing.T) {
	for _, c := range []transport.Component{inproc.Component, shm.Component} {
		t.Run(c.Name, func(t *testing.T) {
			type message struct{ source, tag, serial int }
			engines, random := connected(t, 3, c), rand.New(rand.NewPCG(1, 2))
			matches := func(op *Op, m message) bool {
				return (op.Peer == AnySource || op.Peer == m.source) && (op.Tag == AnyTag || op.Tag == m.tag)
			}
			check := func(op *Op, m message) {
				engines[0].Wait(site.Call{}, op)
				if got := (message{op.Got.Peer, op.Got.Tag, int(binary.LittleEndian.Uint64(op.Buffer.Data))}); got != m {
					t.Fatalf("the receive from %d with tag %d got %v, want %v", op.Peer, op.Tag, got, m)
				}
			}
			var posted []*Op
			var kept []message
			for serial := range 5000 {
				m := message{random.IntN(3), random.IntN(6), serial}
				if random.IntN(2) == 0 {
					engines[m.source].Do(sendOp(binary.LittleEndian.AppendUint64(nil, uint64(serial)), 0, m.tag))
					engines[0].Try(&Op{Params: Params{Kind: Probe, Tag: 99}}) // lets it arrive before the next
					if i := slices.IndexFunc(posted, func(op *Op) bool { return matches(op, m) }); i >= 0 {
						check(posted[i], m)
						posted = slices.Delete(posted, i, i+1)
					} else {
						kept = append(kept, m)
					}
					continue
				}
				op := recvOp(make([]byte, 8), []int{m.source, m.source, AnySource}[random.IntN(3)], []int{m.tag, m.tag, AnyTag}[random.IntN(3)])
				engines[0].Start(op)
				if i := slices.IndexFunc(kept, func(m message) bool { return matches(op, m) }); i >= 0 {
					check(op, kept[i])
					kept = slices.Delete(kept, i, i+1)
				} else {
					posted = append(posted, op)
				}
			}
		})
	}
}

func TestShortcutYieldsToAnOlderReceive(t *testing.T) {
	engines := connected(t, 2, shm.Component)
	for i := range 100 {
		older := recvOp(make([]byte, 1), AnySource, AnyTag)
		engines[0].Start(older)
		engines[1].Do(sendOp([]byte{1}, 0, 0))
		in := Parcel{Envelope{Peer: 1, Shape: uint64(layout.Bytes)}, make([]byte, 1)}
		if _, received := engines[0].Shortcut(PointToPoint, 0, nil, &in); received {
			t.Fatalf("round %d: the shortcut took the older receive's message", i)
		}
		engines[0].Wait(site.Call{}, older)
	}
}

func TestBudgetHoldsASenderBackAndComesBack(t *testing.T) {
	a, b := pair(t)
	const size = 8 << 10
	out, in, room := make([]byte, size), make([]byte, size), a.budget/cost(size)
	for round := range 3 {
		var sends []*Op
		for range room + 10 {
			sends = append(sends, sendOp(out, 1, 0))
			a.Start(sends[len(sends)-1])
		}
		a.Flush(site.Call{})
		complete := 0
		for _, op := range sends {
			l := a.Lock()
			if l.Test(&op.Call, op) {
				complete++
			}
			l.Unlock()
		}
		// Up to a sixteenth of the budget is freed and not yet returned.
		if complete > room || complete < room*15/16-1 {
			t.Fatalf("round %d: %d sends completed unreceived, with a budget for %d", round, complete, room)
		}
		for range sends {
			b.Do(recvOp(in, 0, 0))
		}
		a.Wait(site.Call{}, sends...)
	}
}

func TestSitesDoNotCrossBetweenBinaries(t *testing.T) {
	engines := connected(t, 3, inproc.Component)
	l := engines[2].Lock()
	l.foreign = true
	l.Unlock()
	for _, way := range [][2]int{{0, 1}, {0, 2}, {2, 1}} {
		send, recv := sendOp(nil, way[1], 0), recvOp(nil, way[0], 0)
		send.Call.Site = 42
		engines[way[0]].Do(send)
		if engines[way[1]].Do(recv); (recv.Got.Site == 42) != (way == [2]int{0, 1}) {
			t.Errorf("from rank %d to rank %d came the site %d", way[0], way[1], recv.Got.Site)
		}
	}
}
