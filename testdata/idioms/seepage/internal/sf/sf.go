// Package sf is a star forest: each ghost (leaf) copies a value (root) of another rank.
// The relation is one-way, so a rank's two lists of neighbours differ.
package sf

import (
	"maps"
	"runtime"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	tagSetup = iota + 1
	tagBcast
	tagReduce
)

type Node struct{ Rank, Index int }

type link struct {
	rank  int
	index []int // into the local array
}

type Forest struct {
	comm   *mpi.Comm
	owners []link // whom my ghosts belong to
	users  []link // who has ghosts of mine
}

// New is collective. Ghost k is element owned+k of a local array.
func New(comm *mpi.Comm, owned int, ghosts []Node) (*Forest, error) {
	inner, err := comm.Dup()
	if err != nil {
		return nil, err
	}
	f := &Forest{comm: inner}
	wanted, slots := map[int][]int{}, map[int][]int{}
	for k, g := range ghosts {
		wanted[g.Rank] = append(wanted[g.Rank], g.Index)
		slots[g.Rank] = append(slots[g.Rank], owned+k)
	}
	for _, r := range slices.Sorted(maps.Keys(slots)) {
		f.owners = append(f.owners, link{r, slots[r]})
	}
	if err := f.discover(wanted); err != nil {
		inner.Free()
		return nil, err
	}
	slices.SortFunc(f.users, func(a, b link) int { return a.rank - b.rank })
	return f, nil
}

// discover is Hoefler's nonblocking consensus: nobody knows who will write to it.
func (f *Forest) discover(wanted map[int][]int) error {
	var sends []*mpi.Request
	for r, list := range wanted {
		sends = append(sends, f.comm.Issend(list, r, tagSetup))
	}
	var barrier *mpi.Request
	for {
		st, found, err := f.comm.Iprobe(mpi.AnySource, tagSetup)
		if err != nil {
			return err
		}
		if found {
			list := make([]int, st.Count)
			if _, err := f.comm.Recv(list, st.Source, tagSetup); err != nil {
				return err
			}
			f.users = append(f.users, link{st.Source, list})
			continue
		}
		switch {
		case len(sends) > 0:
			_, done, err := sends[0].Test()
			if err != nil {
				return err
			}
			if done {
				sends = sends[1:]
			}
		case barrier == nil:
			barrier = f.comm.Ibarrier()
		default:
			if _, done, err := barrier.Test(); done || err != nil {
				return err
			}
		}
		runtime.Gosched()
	}
}

func (f *Forest) Destroy() { f.comm.Free() }

func (f *Forest) Degree() int { return len(f.owners) + len(f.users) }

// BcastBegin starts to fill the ghosts of a. Until end has returned, the
// ghosts may not be touched and the rest of a may only be read.
func BcastBegin[T any](f *Forest, a []T) (end func() error) {
	reqs := make([]*mpi.Request, 0, f.Degree())
	for _, l := range f.owners {
		reqs = append(reqs, f.comm.Irecv(mpi.Indexed(a, l.index), l.rank, tagBcast))
	}
	for _, l := range f.users {
		reqs = append(reqs, f.comm.Isend(mpi.Indexed(a, l.index), l.rank, tagBcast))
	}
	return func() error { return mpi.WaitAll(reqs...) }
}

func Bcast[T any](f *Forest, a []T) error { return BcastBegin(f, a)() }

// Add adds the ghosts of a to their owners, in a reproducible order.
func Add[T int | float64](f *Forest, a []T) error {
	inbox := make([][]T, len(f.users))
	recvs := make([]*mpi.Request, len(f.users))
	for k, l := range f.users {
		inbox[k] = make([]T, len(l.index))
		recvs[k] = f.comm.Irecv(inbox[k], l.rank, tagReduce)
	}
	for _, l := range f.owners {
		if err := f.comm.Send(mpi.Indexed(a, l.index), l.rank, tagReduce); err != nil {
			return err
		}
	}
	if err := mpi.WaitAll(recvs...); err != nil {
		return err
	}
	for k, l := range f.users {
		for n, i := range l.index {
			a[i] += inbox[k][n]
		}
	}
	return nil
}
