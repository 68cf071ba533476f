package main

import "github.com/mpivet/mpivet/runtime/mpi"

// A border is what a rank shares with one neighbour.
type border struct {
	neighbour        int
	sendKey, recvKey int
	face, ghost      box
	send, recv       []float64
}

// A boundary is all 26 borders of a block.
type boundary struct {
	halo     *Halo
	borders  []border
	requests []*mpi.Request
}

func newBoundary(h *Halo, g grid) *boundary {
	b := &boundary{halo: h}
	for key := range 27 {
		dir := vec{key/9 - 1, key/3%3 - 1, key%3 - 1}
		if dir == (vec{}) {
			continue
		}
		face, ghost := g.layer(dir, 0), g.layer(dir, 1)
		b.borders = append(b.borders, border{
			neighbour: g.neighbour(dir),
			sendKey:   key,
			recvKey:   26 - key, // the opposite direction
			face:      face,
			ghost:     ghost,
			send:      make([]float64, face.cells()),
			recv:      make([]float64, ghost.cells()),
		})
	}
	return b
}

// exchange sends every border's face and receives its ghosts.
func (b *boundary) exchange() error {
	b.requests = b.requests[:0]
	for i := range b.borders {
		side := &b.borders[i]
		b.requests = append(b.requests, b.halo.IrecvFace(side.recv, side.neighbour, side.recvKey))
	}
	for i := range b.borders {
		side := &b.borders[i]
		b.requests = append(b.requests, b.halo.IsendFace(side.send, side.neighbour, side.sendKey))
	}
	return mpi.WaitAll(b.requests...)
}

func (b *boundary) pack(from *block) {
	for i := range b.borders {
		buf := b.borders[i].send
		for row := range from.rows(b.borders[i].face) {
			buf = buf[copy(buf, row):]
		}
	}
}

func (b *boundary) unpack(to *block) {
	for i := range b.borders {
		buf := b.borders[i].recv
		for row := range to.rows(b.borders[i].ghost) {
			buf = buf[copy(row, buf):]
		}
	}
}
