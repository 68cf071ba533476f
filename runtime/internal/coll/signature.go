package coll

import (
	"fmt"
	"strings"

	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/op"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A Kind is one of the collectives.
type Kind uint8

// The kinds.
const (
	Barrier Kind = iota
	Bcast
	Reduce
	Allreduce
	Scan
	Exscan
	ReduceScatter
	Gather
	Scatter
	Allgather
	Alltoall
	Gatherv
	Scatterv
	Allgatherv
	Alltoallv
)

func (k Kind) rooted() bool {
	return k == Bcast || k == Reduce || k == Gather || k == Scatter || k == Gatherv || k == Scatterv
}

// A Signature is what a rank says about a collective, apart from its buffers.
type Signature struct {
	Kind        Kind
	Nonblocking bool
	// Internal marks a step of another call, such as Dup. It matches only the
	// same step of the same call.
	Internal bool
	// Encoded says that the buffers hold a wrapper's encoding of the user's values, of which reports say nothing.
	Encoded bool
	// Origin is the user's call. Ranks must agree on its wrapper. Do finds its
	// site if that is zero, once it is needed.
	Origin site.Call
	// Tag is a barrier's tag, the arguments of the call that this is a step of, or the shape of encoded values.
	Tag  string
	Root int
	Op   *op.Op
	// Fault, if not nil, is this rank's reason to make the collective fail on all ranks.
	Fault error
	// Folder, if not nil, stands in for the buffers and the Op of a reduction. Args.Recv may name its variable.
	Folder Folder
}

// mix folds x into the hash h.
func mix(h, x uint64) uint64 {
	h = (h ^ x) * 0x9e3779b97f4a7c15
	return h ^ h>>32
}

func mixString(h uint64, s string) uint64 {
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 0x100000001b3
	}
	return mix(h, uint64(len(s)))
}

// hash sums up everything that ranks must agree on, except the length.
func (c *Call) hash() uint64 {
	if c.untyped {
		return c.hashFor(0)
	}
	return c.hashFor(c.layout)
}

func (s *Signature) hashFor(elements layout.ID) uint64 {
	word := uint64(s.Root)<<16 | uint64(s.Kind)<<1
	if s.Nonblocking {
		word |= 1
	}
	h := mix(mix(1, word), uint64(elements))
	if s.Op != nil {
		h = mix(h, s.Op.Hash())
	}
	if s.Internal {
		h = mixString(h, s.Origin.Name)
	}
	if s.Origin.Wrapper.Exists() || s.Tag != "" {
		h = mixString(mix(h, s.Origin.Wrapper.Hash()), s.Tag)
	}
	return h
}

// String describes the call as BarrierTag("step") or Bcast(3 x float64, root 0).
func (c *Call) String() string {
	var args []string
	switch {
	case c.Internal:
		if c.Tag != "" {
			args = append(args, c.Tag)
		}
	case c.Kind == Barrier:
		if c.Tag != "" {
			args = append(args, fmt.Sprintf("%q", c.Tag))
		}
	default:
		args = append(args, c.values())
		if c.Op != nil {
			args = append(args, c.Op.String())
		}
		if c.Kind.rooted() {
			args = append(args, fmt.Sprint("root ", c.Root))
		}
	}
	if len(args) == 0 {
		return c.Origin.Title()
	}
	return c.Origin.Title() + "(" + strings.Join(args, ", ") + ")"
}

// values describes what the call moves, in the user's terms if it is a field of a scope.
func (c *Call) values() string {
	switch typ, n := c.Origin.Wrapper.Type(), c.layout.Count(c.length); {
	case typ == "" && c.length == unknown:
		return c.layout.String()
	case typ == "":
		return fmt.Sprintf("%d x %v", n, c.layout)
	case c.Tag != "":
		return typ + " of " + c.Tag
	case c.Encoded || c.length == unknown || n == 1 && typ[0] != '[':
		return typ
	default:
		return fmt.Sprintf("%s with %d elements", typ, n)
	}
}

// Members returns the ranks in the job that take part, or nil if all do.
func (c *Call) Members() []int { return c.group.members }
