package model

import (
	"regexp"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A libmpiHandle is behind the number that native.Handle returns.
type libmpiHandle struct{ comm *Comm }

func (t Thread) newHandle(e *Entry) value.Value {
	v := value.Unknown(ident.Mix(ident.Text(calls.Native), e.Comm.id)).With(value.Murky)
	v.P = &libmpiHandle{e.Comm}
	return v
}

var (
	convertsHandle = regexp.MustCompile(`^P?MPI_Comm_(f2c|c2f|fromint|toint)$`)
	// These functions of MPI take a communicator, and don't involve all its ranks.
	notCollective = regexp.MustCompile(`(?i)^P?MPI_(.*(send|recv|probe|pack|abort).*|Comm_(rank|size|group|compare|create_group|[gs]et_.*))$`)
)

// CallC takes a C function that is given the handle for a collective. Any such call
// matches any other, since nothing is known of what they do, or of their results.
func (h *libmpiHandle) CallC(from *interp.Thread, c *interp.Invocation, name string, handle value.Value) value.Value {
	if convertsHandle.MatchString(name) {
		return c.First(handle)
	}
	if t := h.comm.Owner.on(from); !notCollective.MatchString(name) {
		asCollective := &interp.Invocation{Target: c.Target, Args: []value.Value{value.Handle(h.comm.id, h.comm)}}
		t.runtimeCall(&RuntimeCall{asCollective, &calls.Call{Name: "C." + name, Kind: calls.CCall}})
	}
	if from.Halt != interp.Running {
		return value.Value{}
	}
	from.Scramble(from.MurkyValue(), c.Args...)
	return from.MurkyResults(c)
}
