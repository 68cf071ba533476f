// Package collio turns many small pieces into whole stripes.
package collio

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
)

// A Layout describes the array and the file.
type Layout struct{ Total, Block, Stripe, Writers int }

// A Writer writes arrays of one layout.
type Writer struct {
	Layout
	c *mpi.Comm
}

// NewWriter checks and adjusts the layout.
func NewWriter(c *mpi.Comm, l Layout) (*Writer, error) {
	if min(l.Total, l.Block, l.Stripe, l.Writers) < 1 {
		return nil, fmt.Errorf("bad layout %+v", l)
	}
	l.Stripe = (l.Stripe + l.Block - 1) / l.Block * l.Block
	l.Writers = min(l.Writers, c.Size())
	return &Writer{l, c}, nil
}

func (w *Writer) aggregator(stripe int) int { return stripe % w.Writers * (w.c.Size() / w.Writers) }

// Write is collective. mine has this rank's blocks, one after another.
func (w *Writer) Write(path string, mine []byte) error {
	f, err := mpifile.Create(w.c, path)
	if err != nil {
		return err
	}
	var sends []*mpi.Request
	at := w.c.Rank() * w.Block
	for piece := range slices.Chunk(mine, w.Block) {
		s := at / w.Stripe
		sends = append(sends, w.c.Isend(piece, w.aggregator(s), s%64))
		at += w.Block * w.c.Size()
	}
	err = w.drain(f)
	return errors.Join(err, mpi.WaitAll(sends...), f.Close())
}

type pending struct {
	at   int
	data []byte
	reqs []*mpi.Request
}

func (p *pending) flush(f *mpifile.File) error {
	if p.reqs == nil {
		return nil
	}
	err := mpi.WaitAll(p.reqs...)
	p.reqs = nil
	if err != nil {
		return err
	}
	return f.WriteAt(p.data, int64(p.at))
}

// drain receives one stripe while it writes another. It keeps receiving after a failed write.
func (w *Writer) drain(f *mpifile.File) error {
	var slots [2]pending
	var failed error
	turn := 0
	for s := 0; s*w.Stripe < w.Total; s++ {
		if w.aggregator(s) != w.c.Rank() {
			continue
		}
		p := &slots[turn]
		p.at = s * w.Stripe
		n := min(w.Stripe, w.Total-p.at)
		p.data = slices.Grow(p.data[:0], n)[:n]
		for off := 0; off < n; off += w.Block {
			from := (p.at + off) / w.Block % w.c.Size()
			p.reqs = append(p.reqs, w.c.Irecv(p.data[off:min(n, off+w.Block)], from, s%64))
		}
		turn = 1 - turn
		failed = errors.Join(failed, slots[turn].flush(f))
	}
	return errors.Join(failed, slots[1-turn].flush(f))
}
