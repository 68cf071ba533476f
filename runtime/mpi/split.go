package mpi

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/coll"
)

// Dup returns a communicator of the same ranks whose messages and collectives match none of c's.
// It is collective. The result has neither c's context nor its name.
func (c *Comm) Dup() (*Comm, error) { return c.dup("Dup", "") }

// dup is Dup for a call whose arguments, on which all ranks must agree, read as given.
func (c *Comm) dup(name, arguments string) (*Comm, error) {
	if err := c.usable(); err != nil {
		return nil, c.fail(c.call(name), err)
	}
	id := c.env.collectives.NewContext()
	if err := c.step(name, &coll.Signature{Kind: coll.Bcast, Tag: arguments}, nil, &id); err != nil {
		return nil, err
	}
	return c.env.newComm(id, c.rank, c.members).madeBy(c.call(name)), nil
}

// Split returns a communicator of the ranks that passed the same color, in order of key and then
// of their rank in c. It is collective. A color is not negative, or else [Undefined], which gives
// nil, nil. The result has neither c's context nor its name.
func (c *Comm) Split(color, key int) (*Comm, error) { return c.split("Split", "", color, key) }

// An applicant is one rank's part in a Split.
type applicant struct {
	rank, color, key int
	id               uint64 // for the communicator, if this rank comes first in it
}

func (c *Comm) split(name, arguments string, color, key int) (*Comm, error) {
	if err := c.usable(); err != nil {
		return nil, c.fail(c.call(name), err)
	}
	me, all := applicant{c.rank, color, key, c.env.collectives.NewContext()}, make([]applicant, c.size)
	if err := c.step(name, &coll.Signature{Kind: coll.Allgather, Tag: arguments}, &me, all); err != nil {
		return nil, err
	}
	for _, a := range all {
		if a.color < 0 && a.color != Undefined {
			return nil, c.fail(c.call(name), fmt.Errorf("%w: rank %d's color is %d; it must be 0 or more, or Undefined",
				ErrArgument, a.rank, a.color))
		}
	}
	if color == Undefined {
		return nil, nil
	}
	all = slices.DeleteFunc(all, func(a applicant) bool { return a.color != color })
	slices.SortStableFunc(all, func(a, b applicant) int { return cmp.Compare(a.key, b.key) })
	members := make([]int, len(all))
	for i, a := range all {
		members[i] = c.jobRank(a.rank)
	}
	return c.env.newComm(all[0].id, slices.Index(all, me), members).madeBy(c.call(name)), nil
}
