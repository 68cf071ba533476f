package main

import "github.com/mpivet/mpivet/runtime/mpi"

func (b *bench) patterns() {
	for n := 16; n <= 64; n *= 4 {
		h := newHalo(b.world, n)
		b.row("halo_requests", h.packed, n, 1)
		b.row("halo_views", h.viewed, n, 1)
		b.row("halo_types", h.planned, n, 1)
		check(h.exchange.Free())
	}
	b.row("bcast", b.bcast, 8, 1)
	b.row("bcast", b.bcast, 1<<20, 1)
	b.row("alltoall", b.alltoall, 64<<10, 1)
	b.row("iallreduce", b.iallreduce, 8, 1)
}

func (b *bench) bcast(bytes int) { check(b.world.Bcast(floats(b.in[:bytes]), 0)) }

func (b *bench) alltoall(bytes int) {
	all := bytes * b.world.Size()
	check(b.world.Alltoall(floats(b.out[:all]), floats(b.in[:all])))
}

func (b *bench) iallreduce(bytes int) {
	_, err := b.world.Iallreduce(floats(b.out[:bytes]), floats(b.in[:bytes]), mpi.Sum).Wait()
	check(err)
}

// A halo is that of a periodic grid that is cut along its first axis,
// with n³ cells and one layer of ghosts on each rank.
type halo struct {
	world    *mpi.Comm
	grid     []float64
	edge     int
	sides    []side
	requests [52]*mpi.Request
	exchange *mpi.Exchange
}

type side struct {
	peer, tag            int
	size, inner, ghost   [3]int
	send, recv           []float64
	innerView, ghostView *mpi.View[float64]
}

func newHalo(world *mpi.Comm, n int) *halo {
	h := &halo{world: world, grid: make([]float64, (n+2)*(n+2)*(n+2)), edge: n + 2}
	shape := []int{h.edge, h.edge, h.edge}
	var transfers []mpi.Transfer
	for tag := range 27 {
		way := [3]int{tag/9 - 1, tag/3%3 - 1, tag%3 - 1}
		if way == [3]int{} {
			continue
		}
		s, count := side{peer: (world.Rank() + world.Size() + way[0]) % world.Size(), tag: tag}, 1
		for axis, d := range way {
			if s.size[axis], s.inner[axis] = 1, 1; d == 0 {
				s.size[axis] = n
			} else if d > 0 {
				s.inner[axis] = n
			}
			s.ghost[axis], count = s.inner[axis]+d, count*s.size[axis]
		}
		s.send, s.recv = make([]float64, count), make([]float64, count)
		s.innerView, s.ghostView = mpi.Block(h.grid, shape, s.inner[:], s.size[:]), mpi.Block(h.grid, shape, s.ghost[:], s.size[:])
		h.sides = append(h.sides, s)
		transfers = append(transfers, mpi.SendTo(s.innerView, s.peer, tag), mpi.RecvFrom(s.ghostView, s.peer, 26-tag))
	}
	var err error
	h.exchange, err = mpi.NewExchange(world, transfers...)
	check(err)
	return h
}

// copy packs or unpacks by hand, with the C program's three loops.
func (h *halo) copy(packed []float64, start, size *[3]int, unpack bool) {
	for i := range size[0] {
		cells, rows := h.grid[((start[0]+i)*h.edge+start[1])*h.edge+start[2]:], packed[i*size[1]*size[2]:]
		if unpack {
			copyRows(cells, h.edge, rows, size[2], size[1], size[2])
		} else {
			copyRows(rows, size[2], cells, h.edge, size[1], size[2])
		}
	}
}

// copyRows copies rows of n cells, which start a stride apart. Inlined, its counters would not fit in registers.
//
//go:noinline
func copyRows(dst []float64, dstStride int, src []float64, srcStride, rows, n int) {
	for to, from := 0, 0; rows > 0; to, from, rows = to+dstStride, from+srcStride, rows-1 {
		if n == 1 {
			dst[to] = src[from]
		} else {
			copy(dst[to:to+n], src[from:])
		}
	}
}

func (h *halo) packed(int) {
	for i := range h.sides {
		s := &h.sides[i]
		h.requests[i] = h.world.Irecv(s.recv, s.peer, 26-s.tag)
	}
	for i := range h.sides {
		s := &h.sides[i]
		h.copy(s.send, &s.inner, &s.size, false)
		h.requests[26+i] = h.world.Isend(s.send, s.peer, s.tag)
	}
	check(mpi.WaitAll(h.requests[:]...))
	for i := range h.sides {
		s := &h.sides[i]
		h.copy(s.recv, &s.ghost, &s.size, true)
	}
}

func (h *halo) viewed(int) {
	for i := range h.sides {
		s := &h.sides[i]
		h.requests[i] = h.world.Irecv(s.ghostView, s.peer, 26-s.tag)
	}
	for i := range h.sides {
		s := &h.sides[i]
		h.requests[26+i] = h.world.Isend(s.innerView, s.peer, s.tag)
	}
	check(mpi.WaitAll(h.requests[:]...))
}

func (h *halo) planned(int) { check(h.exchange.Run()) }
