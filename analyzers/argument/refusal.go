package argument

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/reduction"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// check words the runtime's refusals of ranks, tags, ops and lengths.
type check struct{ model.Deaf }

func (check) Refused(t model.Thread, r model.Refusal) {
	f := finding.Fault{Check: name}
	f.AnySize = slices.ContainsFunc(r.Args, func(v value.Value) bool { return v.Is(value.FromRank) }) || r.Call.Has(calls.Root) && (r.Send != nil && r.Send.IsNil || r.Recv != nil && r.Recv.IsNil)
	var problem string
	plain := false
	switch r.Reason {
	case model.BadRank:
		if plain = t.IsLiteral(r.Operation, r.Role); !plain {
			f.AnySize, f.Cause = true, ident.Mix(r.At.Func.ID, r.Value.Hash()) // one wrong neighbour serves several calls
		}
		problem = rankProblem(r) + t.ArgumentSetAt(int(r.Call.Args[r.Role])).Phrase(" (it is set at %s)")
		if r.Value.N >= 0 {
			f.AnySize, f.Message, plain = true, fmt.Sprintf("with %d ranks, ", t.Size), r.Winner
		}
	case model.BadTag:
		plain = t.IsLiteral(r.Operation, r.Role)
		problem = fmt.Sprintf("has the tag %d, so it fails with ErrArgument; pass a tag from 0 to MaxTag", r.Value.N)
		if r.Value.N == calls.AnyTag {
			problem = "has AnyTag as the tag to send, which only a receive may have, so it fails with ErrArgument; pick a tag"
		}
	case model.BadColor:
		problem = fmt.Sprintf("has the color %d, so it fails with ErrArgument; pass Undefined to leave a rank out", r.Value.N)
	case model.BadExtent:
		f.AnySize = false
		problem = fmt.Sprintf("has the extent %d, so it fails with ErrArgument; pass positive extents, such as those from Dims", r.Got)
	case model.BadOp:
		box := r.Send.Box
		plain = r.Arg(calls.Op).Arms() == 1 && !r.Value.IsZero() && (box == nil || box.At != nil && t.UnguardedSince(box.At))
		problem = "has the zero Op, so it fails with ErrArgument; pass Sum, another built-in op, or one from NewOp"
		if op, ok := r.Value.P.(*reduction.Op); ok {
			problem = fmt.Sprintf("applies the op %s to elements of type %s, which it does not suit, so it fails with ErrArgument; "+
				"use an op for that type", op.Name, r.Send.Elem)
		}
	case model.BadView, model.ReceivesTwice:
		reportView(t, r)
		return
	case model.SharedReceive:
		reportSharedReceive(t, r)
		return
	case model.Wildcard:
		problem = "has a wildcard, but an exchange is paired up in advance, so it fails with ErrArgument; name the rank and the tag"
	case model.NotInPlace:
		f.AnySize = r.Call.Has(calls.Root)
		problem = fmt.Sprintf("has InPlace as its %s buffer, so it fails with ErrBuffer; it stands only for the send buffer "+
			"of a rank that also receives, or for the receive buffer of a scatter's root", r.Role)
	case model.NilBuffer:
		problem = fmt.Sprintf("has a nil %s buffer, so it fails with ErrBuffer; pass a slice or the address of a variable", r.Role)
	case model.Overlap:
		problem = "has send and receive buffers that overlap, so it fails with ErrBuffer; give each its own memory"
		if r.Call.Kind.Collective() {
			problem += ", or pass InPlace"
		}
	case model.PartOverlap:
		problem = "has send and receive buffers that overlap in part, so it fails with ErrBuffer; " +
			"give each its own memory, or pass the same for both"
	case model.NilComm:
		if r.Value.Why != nil && r.Value.Why.What == model.LeftOut || (!t.IsMain || t.Blind || t.Unsynced) && !isNilVariable(t) {
			return
		}
		problem = "is called on a nil communicator, and fails; set it before the call"
	default:
		if problem = lengthProblem(r); problem == "" {
			return
		}
		f.AnySize, f.Message = true, fmt.Sprintf("with %d ranks, ", t.Size)
		f.Lengths = []int64{r.Got, r.Want}
		problem += ", so it fails; make the lengths agree, or receive through a pointer to a slice"
	}
	f.Message += r.Call.Name + " " + strings.Replace(problem, "so it fails", "so "+subject(r.Call)+" fails", 1)
	t.ReportRefusal(r, f, plain)
}

// subject names the call that fails, in a sentence about c.
func subject(c *calls.Call) string {
	if c.Failing() == c.Name {
		return "it"
	}
	return c.Failing()
}

func rankProblem(r model.Refusal) string {
	what := map[calls.Role]string{calls.Root: "root", calls.Dest: "destination", calls.Source: "source"}[r.Role]
	switch n := r.Value.N; {
	case n == calls.AnySource:
		return fmt.Sprintf("has AnySource as its %s, which only a receive may have, so it fails with ErrArgument; name one rank", what)
	case n >= 0:
		return fmt.Sprintf("has the %s %d on a communicator of size %d, so it fails with ErrArgument; keep it below Size()", what, n, len(r.Comm.Members))
	case r.Role == calls.Root:
		return fmt.Sprintf("has the root %d, so it fails with ErrArgument; pass a rank from 0 to Size()-1", n)
	default:
		return fmt.Sprintf("has the %s %d, so it fails with ErrArgument; pass a rank from 0 to Size()-1, or ProcNull for none", what, n)
	}
}

// lengthProblem says which lengths do not fit, or returns "" for a refusal of another kind.
func lengthProblem(r model.Refusal) string {
	switch r.Reason {
	case model.Indivisible:
		return fmt.Sprintf("can't split its %d elements into %d equal blocks", r.Got, r.Want)
	case model.WrongRoom:
		return fmt.Sprintf("has a receive buffer of %d elements for a result of %d", r.Got, r.Want)
	case model.SameLengths:
		return "has buffers of the same length, although one must hold a block for each rank"
	case model.LengthsDiffer:
		return "has buffers of different lengths"
	case model.WrongCounts:
		return fmt.Sprintf("has %d counts for %d ranks", r.Got, r.Want)
	case model.NegativeCount:
		return fmt.Sprintf("has the count %d", r.Got)
	case model.WrongCountSum:
		return fmt.Sprintf("has counts that add up to %d for a buffer of %d elements", r.Got, r.Want)
	case model.SwappedCounts:
		return "has counts to send that add up to the length of its receive buffer"
	case model.RepeatedCounts:
		return "has its counts to send as its counts to receive, although other ranks' counts have sized its receive buffer"
	case model.CountsInRows:
		return "has a buffer that is a multiple of the sum of its counts, as when those are in rows and not in elements"
	case model.WrongOwnCount:
		return fmt.Sprintf("has the count %d for rank %d, whose buffer has %d elements", r.Got, r.Comm.Index, r.Want)
	case model.WrongBlock:
		from := fmt.Sprintf("rank %d", r.Other.Comm.Index) + r.Other.At.Unless(r.At).Phrase(" at %s")
		if r.Got == r.Want {
			return fmt.Sprintf("on rank %d expects another number of elements than %s sends", r.Comm.Index, from)
		}
		return fmt.Sprintf("on rank %d expects %d elements, but %s sends %d", r.Comm.Index, r.Want, from, r.Got)
	}
	return ""
}

// isNilVariable reports whether the current call's receiver is a local variable that nothing sets.
func isNilVariable(t model.Thread) bool {
	in := t.Frame.Instr()
	return in != nil && len(in.Args) > 1 && in.Args[1] < 0
}
