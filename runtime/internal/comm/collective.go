package comm

import (
	"math"

	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
	"github.com/mpivet/mpivet/runtime/internal/op"
)

// Collective runs the collective that the call stands for. Nothing in args escapes.
func (call *Call) Collective(s *coll.Signature, args *coll.Args) error {
	c := call.comm
	if !c.isOpen() {
		return c.Usable()
	}
	if s.Origin = call.origin; call.hooks != nil {
		hooked := *args // a copy, so that the hook stays on the stack
		hooked.Bound = call.collectiveHook(s)
		return c.group.Do(c.ctx, s, &hooked)
	}
	return c.group.Do(c.ctx, s, args)
}

// Step runs one of the collectives that make up a call such as Split.
// It matches only the same step of a call with the same name.
func (call *Call) Step(s *coll.Signature, args *coll.Args) error {
	s.Internal = true
	return call.Collective(s, args)
}

// StartCollective starts the collective that the call stands for, and ends the call.
func (call *Call) StartCollective(s *coll.Signature, args *coll.Args) *Request {
	c := call.comm
	if !c.isOpen() {
		return call.Failed(c.Usable())
	}
	if s.Origin, s.Nonblocking = call.Origin(), true; call.hooks != nil {
		args.Bound = call.collectiveHook(s)
	}
	started, task, err := c.group.Start(c.ctx, s, args)
	if err != nil {
		return call.Failed(err)
	}
	return call.Started(task, started)
}

func (call *Call) collectiveHook(s *coll.Signature) func(send, recv int) {
	c, tell, span := call.comm, call.hooks.Collective, call.span
	if tell == nil {
		return nil
	}
	tag, step, nonblocking := s.Tag, s.Internal, s.Nonblocking
	return func(send, recv int) {
		tell(span, hooks.Collective{Context: c.id, Members: c.members, Tag: tag, Send: send, Recv: recv, Step: step, Nonblocking: nonblocking})
	}
}

// A Failure is one rank's error, as all ranks learn of it.
type Failure struct {
	Rank    int
	Message string
}

// Agree returns the error of the lowest rank that has one, or nil. It is collective.
func (call *Call) Agree(local error) (*Failure, error) {
	lowest, message := math.MaxInt, ""
	if local != nil && !call.comm.IsNil() {
		lowest, message = call.comm.rank, local.Error()
	}
	err := call.Step(&coll.Signature{Kind: coll.Allreduce, Op: op.Min}, &coll.Args{Send: &lowest, Recv: &lowest})
	if err != nil || lowest == math.MaxInt {
		return nil, err
	}
	if err := call.Step(&coll.Signature{Kind: coll.Bcast, Root: lowest}, &coll.Args{Recv: &message}); err != nil {
		return nil, err
	}
	return &Failure{lowest, message}, nil
}
