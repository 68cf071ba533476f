// Package shared finds the nodes that several ranks hold, and sums values over them.
package shared

import (
	"maps"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"fem/internal/mesh"
)

const tagSum = 7

type neighbour struct {
	rank       int
	nodes      []int // local indexes, in order of global ID on both sides
	send, recv []float64
}

// Interface is this rank's boundary with the other parts.
type Interface struct {
	Comm     *mpi.Comm
	Owned    []bool // the lowest rank that holds a node owns it
	IsShared []bool

	neighbours []neighbour
	requests   []*mpi.Request
}

// A holding says that a rank holds a node.
type holding struct {
	ID   int64
	Rank int64
}

// route sends out[r] to rank r, and returns all that arrives.
func route[T any](comm *mpi.Comm, out [][]T) ([]T, error) {
	sendCounts, recvCounts := make([]int, len(out)), make([]int, len(out))
	for r := range out {
		sendCounts[r] = len(out[r])
	}
	if err := comm.Alltoall(sendCounts, recvCounts); err != nil {
		return nil, err
	}
	total := 0
	for _, n := range recvCounts {
		total += n
	}
	in := make([]T, total)
	err := comm.Alltoallv(slices.Concat(out...), sendCounts, in, recvCounts)
	return in, err
}

// Discover finds the shared nodes through a directory that is spread over the ranks.
func Discover(world *mpi.Comm, part *mesh.Mesh) (*Interface, error) {
	comm, err := world.Dup()
	if err != nil {
		return nil, err
	}
	me, size := comm.Rank(), comm.Size()
	local := map[int64]int{}
	claims := make([][]holding, size)
	for i, nd := range part.Nodes {
		local[nd.ID] = i
		home := int(nd.ID) % size
		claims[home] = append(claims[home], holding{nd.ID, int64(me)})
	}
	entries, err := route(comm, claims)
	if err != nil {
		return nil, err
	}
	holders := map[int64][]int64{}
	for _, e := range entries {
		holders[e.ID] = append(holders[e.ID], e.Rank)
	}
	replies := make([][]holding, size)
	for _, e := range entries {
		for _, other := range holders[e.ID] {
			if other != e.Rank {
				replies[e.Rank] = append(replies[e.Rank], holding{e.ID, other})
			}
		}
	}
	others, err := route(comm, replies)
	if err != nil {
		return nil, err
	}

	n := len(part.Nodes)
	f := &Interface{Comm: comm, Owned: slices.Repeat([]bool{true}, n), IsShared: make([]bool, n)}
	byRank := map[int][]int{}
	for _, h := range others {
		i, r := local[h.ID], int(h.Rank)
		byRank[r] = append(byRank[r], i)
		f.IsShared[i] = true
		f.Owned[i] = f.Owned[i] && me < r
	}
	for _, r := range slices.Sorted(maps.Keys(byRank)) {
		nodes := byRank[r]
		slices.Sort(nodes)
		f.neighbours = append(f.neighbours, neighbour{
			rank: r, nodes: nodes,
			send: make([]float64, len(nodes)),
			recv: make([]float64, len(nodes)),
		})
	}
	return f, nil
}

// Begin starts to sum v over the shared nodes. The other entries may change until End.
func (f *Interface) Begin(v []float64) {
	for _, nb := range f.neighbours {
		f.requests = append(f.requests, f.Comm.Irecv(nb.recv, nb.rank, tagSum))
	}
	for _, nb := range f.neighbours {
		for k, i := range nb.nodes {
			nb.send[k] = v[i]
		}
		f.requests = append(f.requests, f.Comm.Isend(nb.send, nb.rank, tagSum))
	}
}

// End adds the neighbours' contributions to v.
func (f *Interface) End(v []float64) error {
	err := mpi.WaitAll(f.requests...)
	f.requests = f.requests[:0]
	if err != nil {
		return err
	}
	for _, nb := range f.neighbours {
		for k, i := range nb.nodes {
			v[i] += nb.recv[k]
		}
	}
	return nil
}

// Sum is Begin and End.
func (f *Interface) Sum(v []float64) error {
	f.Begin(v)
	return f.End(v)
}

// LocalDot is this rank's share of a dot product.
func (f *Interface) LocalDot(a, b []float64) (s float64) {
	for i, owned := range f.Owned {
		if owned {
			s += a[i] * b[i]
		}
	}
	return s
}

// Dot is collective.
func (f *Interface) Dot(a, b []float64) (float64, error) {
	return mpi.AllreduceValue(f.Comm, f.LocalDot(a, b), mpi.Sum)
}

// Free releases the communicator.
func (f *Interface) Free() error { return f.Comm.Free() }
