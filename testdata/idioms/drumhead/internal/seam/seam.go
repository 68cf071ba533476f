// Package seam joins the parts of a mesh at the nodes that they share.
//
// A vector has an entry for each node of the part. It is consistent if all
// ranks that share a node hold the same value for it.
package seam

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"drumhead/internal/mesh"
)

const (
	tagIDs = 1
	tagSum = 2
)

type neighbour struct {
	rank    int
	nodes   []int
	out, in []float64
}

type Seam struct {
	Owned []bool // a node belongs to the lowest rank that has it

	comm  *mpi.Comm
	peers []*neighbour
}

// Find is collective. Every rank shows its nodes to every other in turn.
func Find(parent *mpi.Comm, p *mesh.Part) (*Seam, error) {
	comm, err := parent.Dup()
	if err != nil {
		return nil, err
	}
	s := &Seam{comm: comm, Owned: make([]bool, len(p.Nodes))}
	ids := make([]int, len(p.Nodes))
	for i, n := range p.Nodes {
		ids[i], s.Owned[i] = n.ID, true
	}
	me, size := comm.Rank(), comm.Size()
	var theirs []int
	for d := 1; d < size; d++ {
		to, from := (me+d)%size, (me-d+size)%size
		if _, err := comm.Sendrecv(ids, to, tagIDs, &theirs, from, tagIDs); err != nil {
			comm.Free()
			return nil, fmt.Errorf("nodes of rank %d: %w", from, err)
		}
		nb := &neighbour{rank: from}
		for _, id := range theirs {
			if i, ok := p.Local[id]; ok {
				nb.nodes = append(nb.nodes, i)
				s.Owned[i] = s.Owned[i] && me < from
			}
		}
		if len(nb.nodes) > 0 {
			nb.out, nb.in = make([]float64, len(nb.nodes)), make([]float64, len(nb.nodes))
			s.peers = append(s.peers, nb)
		}
	}
	return s, nil
}

func (s *Seam) Release() error { return s.comm.Free() }

// Sum adds up the sharers' contributions, which makes v consistent.
func (s *Seam) Sum(v []float64) error {
	recvs := make([]*mpi.Request, len(s.peers))
	sends := make([]*mpi.Request, len(s.peers))
	for k, nb := range s.peers {
		recvs[k] = s.comm.Irecv(nb.in, nb.rank, tagSum)
		for j, i := range nb.nodes {
			nb.out[j] = v[i]
		}
		sends[k] = s.comm.Isend(nb.out, nb.rank, tagSum)
	}
	for k, nb := range s.peers {
		if _, err := recvs[k].Wait(); err != nil {
			return fmt.Errorf("seam with rank %d: %w", nb.rank, err)
		}
		for j, i := range nb.nodes {
			v[i] += nb.in[j]
		}
	}
	return mpi.WaitAll(sends...)
}

// Partial is this rank's share of the dot product of two consistent vectors.
func (s *Seam) Partial(a, b []float64) (sum float64) {
	for i, own := range s.Owned {
		if own {
			sum += a[i] * b[i]
		}
	}
	return sum
}

// Total sums values over the ranks, in place.
func (s *Seam) Total(values []float64) error { return s.comm.Allreduce(values, values, mpi.Sum) }

// StartTotal begins a Total.
func (s *Seam) StartTotal(values []float64) *mpi.Request {
	return s.comm.Iallreduce(mpi.InPlace, values, mpi.Sum)
}

func (s *Seam) Dot(a, b []float64) (float64, error) {
	return mpi.AllreduceValue(s.comm, s.Partial(a, b), mpi.Sum)
}
