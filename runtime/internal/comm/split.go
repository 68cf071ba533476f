package comm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// NewContext returns a new context in the engine, the same on all ranks. It is collective.
// arguments are those of the call, as text; all ranks must agree on them.
func (call *Call) NewContext(arguments string) (uint64, error) {
	if err := call.comm.Usable(); err != nil {
		return 0, err
	}
	id := call.comm.env.collectives.NewContext()
	err := call.Step(&coll.Signature{Kind: coll.Bcast, Tag: arguments}, &coll.Args{Recv: &id})
	return id, err
}

// Dup is mpi.Comm.Dup, with arguments as for [Call.NewContext].
func (call *Call) Dup(arguments string) (*Comm, error) {
	id, err := call.NewContext(arguments)
	if err != nil {
		return nil, err
	}
	c := call.comm
	return c.env.newComm(id, c.rank, c.members).madeBy(call.Origin()), nil
}

// An applicant is one rank's part in a Split.
type applicant struct {
	rank, color, key int
	id               uint64 // for the communicator, if this rank comes first in it
}

// Split is mpi.Comm.Split, with arguments as for [Call.NewContext].
func (call *Call) Split(arguments string, color, key int) (*Comm, error) {
	c := call.comm
	if err := c.Usable(); err != nil {
		return nil, err
	}
	me, all := applicant{c.rank, color, key, c.env.collectives.NewContext()}, make([]applicant, c.size)
	if err := call.Step(&coll.Signature{Kind: coll.Allgather, Tag: arguments}, &coll.Args{Send: &me, Recv: all}); err != nil {
		return nil, err
	}
	for _, a := range all {
		if a.color < 0 && a.color != Undefined {
			return nil, fmt.Errorf("%w: rank %d's color is %d; it must be 0 or more, or Undefined", errs.ErrArgument, a.rank, a.color)
		}
	}
	if color == Undefined {
		return nil, nil
	}
	all = slices.DeleteFunc(all, func(a applicant) bool { return a.color != color })
	slices.SortStableFunc(all, func(a, b applicant) int { return cmp.Compare(a.key, b.key) })
	members := make([]int, len(all))
	for i, a := range all {
		members[i] = c.members.JobRank(a.rank)
	}
	return c.env.newComm(all[0].id, slices.Index(all, me), members).madeBy(call.Origin()), nil
}

// SplitHost is mpi.Comm.SplitHost.
func (call *Call) SplitHost() (*Comm, error) {
	if err := call.comm.Usable(); err != nil {
		return nil, err
	}
	job := call.comm.env.job
	return call.Split("", job.Host(job.Rank()), 0)
}

// Self is mpi.Comm.Self.
func (call *Call) Self() (*Comm, error) {
	if err := call.comm.Usable(); err != nil {
		return nil, err
	}
	e := call.comm.env
	return e.newComm(e.collectives.NewContext(), 0, []int{e.job.Rank()}).madeBy(call.Origin()), nil
}
