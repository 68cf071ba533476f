package deadlock

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/trail"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// passedOver returns the last branch that has kept the awaited rank from a call which might have
// matched q, and that call. It returns nil unless the job is traced.
func passedOver(q *model.Request) (branch, call *code.Place) {
	if q.Exchange != nil || q.FromAny() || counterpart(q) != nil {
		return nil, nil
	}
	peer := q.Awaited().Owner
	for _, u := range slices.Backward(peer.Proc.Turns) {
		if u.Meetings < q.Comm.Owner.Proc.Met {
			break // it lies before a collective that q follows
		}
		if !u.IsBranch || u.At.Func.Blocks[u.At.Block].ErrSucc != 0 {
			continue
		}
		if call = partnerBehind(u, q); call != nil && !isPeerTest(u) {
			return u.At, call
		}
	}
	return nil, nil
}

// isPeerTest reports whether a turn only tells the ranks' roles apart, or leaves out a neighbour that is not there.
func isPeerTest(u trail.Turn) bool {
	in := u.At.Func.Blocks[u.At.Block].Comparison()
	return in != nil && in.Tok != token.LSS && u.Cond.Kind == value.KindInt && u.Cond.Is(value.FromRank) && !u.Cond.Is(value.Settings) ||
		in == nil && u.Cond.Is(value.FromRank)
}

// partnerBehind returns a call that might match q, and that only the other way of a turn leads to, or nil.
func partnerBehind(u trail.Turn, q *model.Request) *code.Place {
	fn := u.At.Func
	for _, b := range fn.SkippedBy(u.At.Block, u.Succ) {
		for i := range fn.Blocks[b].Instrs {
			if in := &fn.Blocks[b].Instrs[i]; mayMatch(fn, in, q) {
				return u.At.Beside(b, in.Pos)
			}
		}
	}
	return nil
}

// mayMatch reports whether an instruction sends what q receives, or the reverse, as far as its source says.
func mayMatch(fn *code.Func, in *code.Instr, q *model.Request) bool {
	call := q.Comm.Owner.MeaningOf(fn, in)
	peer, tag := calls.Dest, calls.SendTag
	if q.Sending {
		peer, tag = calls.Source, calls.RecvTag
	}
	if call == nil || call.Kind != calls.Transfer || !call.Has(peer) || call.Field != q.Call.Field {
		return false
	}
	i := int(call.Args[tag]) + 1
	return i <= 1 || in.Args[i] >= 0 || q.Tag.Kind != value.KindInt || fn.Consts[^in.Args[i]].Int == q.Tag.N ||
		fn.Consts[^in.Args[i]].Int == calls.AnyTag || q.Tag.N == calls.AnyTag
}
