// Heat on a 2D grid of ranks, with packed faces in memory from Alloc and a sticky error.
package main

import (
	"errors"
	"flag"
	"math"
	"slices"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var (
	cells    = flag.Int("cells", 6, "cells along each side of a rank's patch")
	periodic = flag.Bool("periodic", true, "wrap around at the edges")
)

func factor(size int) (px, py int) {
	for px = int(math.Sqrt(float64(size))); size%px != 0; px-- {
	}
	return px, size / px
}

type face struct {
	peer                 int
	sendTag, recvTag     int
	inner, ghost, stride int
	out, in              []float64
}

type patch struct {
	comm    *mpi.Comm
	n       int
	u, next []float64
	faces   []*face
	pending []*mpi.Request
	err     error
}

func newPatch(c *mpi.Comm, n int) *patch {
	px, py := factor(c.Size())
	x, y := c.Rank()%px, c.Rank()/px
	at := func(x, y int) int {
		if !*periodic && (x < 0 || x >= px || y < 0 || y >= py) {
			return mpi.ProcNull
		}
		return (x+px)%px + (y+py)%py*px
	}
	w := n + 2
	p := &patch{comm: c, n: n, u: slices.Repeat([]float64{1}, w*w), next: make([]float64, w*w)}
	for i, f := range []face{
		{peer: at(x-1, y), inner: w + 1, ghost: w, stride: w},
		{peer: at(x+1, y), inner: w + n, ghost: w + n + 1, stride: w},
		{peer: at(x, y-1), inner: w + 1, ghost: 1, stride: 1},
		{peer: at(x, y+1), inner: n*w + 1, ghost: (n+1)*w + 1, stride: 1},
	} {
		f.sendTag, f.recvTag = i, i^1
		f.out, f.in = mpi.Alloc[float64](n), mpi.Alloc[float64](n)
		p.faces = append(p.faces, &f)
	}
	return p
}

func (p *patch) free() {
	for _, f := range p.faces {
		mpi.Free(f.out)
		mpi.Free(f.in)
	}
}

func (p *patch) begin() {
	if p.err != nil {
		return
	}
	for _, f := range p.faces {
		p.pending = append(p.pending, p.comm.Irecv(f.in, f.peer, f.recvTag))
		for i := range f.out {
			f.out[i] = p.u[f.inner+i*f.stride]
		}
		p.pending = append(p.pending, p.comm.Isend(f.out, f.peer, f.sendTag))
	}
}

func (p *patch) finish() {
	if p.err != nil {
		return
	}
	p.err = mpi.WaitAll(p.pending...)
	p.pending = p.pending[:0]
	for _, f := range p.faces {
		for i, x := range f.in {
			p.u[f.ghost+i*f.stride] = x
		}
	}
}

func (p *patch) relax() {
	w := p.n + 2
	var wg sync.WaitGroup
	for j := 1; j <= p.n; j++ {
		wg.Go(func() {
			for i := j*w + 1; i <= j*w+p.n; i++ {
				p.next[i] = (p.u[i-1] + p.u[i+1] + p.u[i-w] + p.u[i+w]) / 4
			}
		})
	}
	wg.Wait()
	p.u, p.next = p.next, p.u
}

func (p *patch) peak() (peak float64) {
	if p.err == nil {
		p.err = p.comm.Allreduce(slices.Max(p.u), &peak, mpi.Max)
	}
	return peak
}

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	p := newPatch(world, *cells)
	defer p.free()
	for step := range 12 {
		p.begin()
		p.finish()
		p.relax()
		if step%4 == 3 && p.peak() > 1 {
			return errors.New("heat came from nowhere")
		}
	}
	return p.err
}
