// The requests of the sends are thrown away.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type plan struct {
	comm            *mpi.Comm
	wanted, offered map[int][]int
}

const perRank = 8

func newPlan(c *mpi.Comm, columns []int) (*plan, error) {
	p := &plan{c, map[int][]int{}, map[int][]int{}}
	for _, col := range columns {
		if owner := col / perRank; owner != c.Rank() {
			p.wanted[owner] = append(p.wanted[owner], col%perRank)
		}
	}
	out, in := make([]int, c.Size()), make([]int, c.Size())
	for owner, list := range p.wanted {
		out[owner] = len(list)
	}
	if err := c.Alltoall(out, in); err != nil {
		return nil, err
	}
	var reqs []*mpi.Request
	for peer, n := range in {
		if n == 0 {
			continue
		}
		p.offered[peer] = make([]int, n)
		reqs = append(reqs, c.Irecv(p.offered[peer], peer, 1))
	}
	for owner, list := range p.wanted {
		reqs = append(reqs, c.Isend(list, owner, 1))
	}
	return p, mpi.WaitAll(reqs...)
}

func (p *plan) fetch(x []float64) (map[int][]float64, error) {
	ghosts := map[int][]float64{}
	var reqs []*mpi.Request
	for owner, list := range p.wanted {
		ghosts[owner] = make([]float64, len(list))
		reqs = append(reqs, p.comm.Irecv(ghosts[owner], owner, 2))
	}
	for peer, list := range p.offered {
		packed := make([]float64, len(list))
		for i, k := range list {
			packed[i] = x[k]
		}
		p.comm.Isend(packed, peer, 2) // BUG: request
	}
	return ghosts, mpi.WaitAll(reqs...)
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		columns := make([]int, 20)
		for i := range columns {
			columns[i] = rand.IntN(perRank * c.Size())
		}
		p, err := newPlan(c, columns)
		if err != nil {
			return err
		}
		x := make([]float64, perRank)
		for range 5 {
			ghosts, err := p.fetch(x)
			if err != nil {
				return err
			}
			x[0] += float64(len(ghosts))
		}
		return c.Barrier()
	})
}
