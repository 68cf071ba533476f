package mpi

import (
	"fmt"
	"strings"

	"github.com/mpivet/mpivet/runtime/internal/coll"
)

// AllreduceValue is [Comm.Allreduce] for a value. It leaves a slice's elements alone.
func AllreduceValue[T any](c *Comm, v T, op Op) (T, error) {
	var result T
	err := c.collective("AllreduceValue", &coll.Signature{Kind: coll.Allreduce, Op: op.op},
		&coll.Args{Send: &v, Recv: &result})
	return result, err
}

// BcastValue returns root's v on every rank. Other ranks' v is ignored.
func BcastValue[T any](c *Comm, v T, root int) (T, error) {
	var result T
	if !c.internal().IsNil() && c.Rank() == root {
		result = v
	}
	err := c.collective("BcastValue", &coll.Signature{Kind: coll.Bcast, Root: root}, &coll.Args{Recv: &result})
	return result, err
}

// A RankError is one rank's error, as [Comm.Agree] gives it to all.
type RankError struct {
	Rank    int
	Message string
}

func (e *RankError) Error() string {
	rank := fmt.Sprintf("rank %d: ", e.Rank)
	return rank + strings.TrimPrefix(e.Message, rank) // the error of a call names its rank already
}

// Agree lets all ranks leave together when one fails. It is collective, and returns nil if every
// rank passed nil. Otherwise all ranks, the failing ones too, get an equal [*RankError] for the
// lowest failing rank; it wraps nothing.
func (c *Comm) Agree(local error) error {
	call := c.enter("Agree")
	failure, err := call.Agree(local)
	if failure != nil {
		return call.Leave((*RankError)(failure))
	}
	return call.Exit(err)
}
