// A Jacobi sweep of run-time size computes the interior of one grid while the other's ghost rows arrive.
package main

import (
	"flag"
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var gridWidth = flag.Int("width", 6, "cells in a row")

type slab struct {
	comm      *mpi.Comm
	up, down  int
	nx, ny    int
	cur, next []float64
}

func (s *slab) row(g []float64, j int) []float64 { return g[j*s.nx : (j+1)*s.nx] }

func (s *slab) relax(j int) {
	for i := range s.nx {
		s.next[j*s.nx+i] = (s.cur[(j-1)*s.nx+i] + s.cur[(j+1)*s.nx+i]) / 2
	}
}

func (s *slab) step() error {
	reqs := [...]*mpi.Request{
		s.comm.Irecv(s.row(s.cur, 0), s.up, 0),
		s.comm.Irecv(s.row(s.cur, s.ny+1), s.down, 1),
		s.comm.Isend(s.row(s.cur, s.ny), s.down, 0),
		s.comm.Isend(s.row(s.cur, 1), s.up, 1),
	}
	for j := 2; j < s.ny; j++ {
		s.relax(j)
	}
	if err := mpi.WaitAll(reqs[:]...); err != nil {
		return err
	}
	s.relax(1)
	s.relax(s.ny)
	s.cur, s.next = s.next, s.cur
	return nil
}

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	s := &slab{comm: world, up: left, down: right, nx: *gridWidth, ny: 5}
	s.cur = slices.Repeat([]float64{1}, s.nx*(s.ny+2))
	s.next = make([]float64, len(s.cur))
	for range 4 {
		if err := s.step(); err != nil {
			return err
		}
	}
	if got, want := s.cur[s.nx], 1.0; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
