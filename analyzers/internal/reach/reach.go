// Package reach says which calls of the runtime some code may lead to, from its source alone.
package reach

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// A guess that replay is unsure of puts in doubt only the calls that its branch can lead to.

// Kinds is a set of kinds of call. The last few, all collectives, count as one.
type Kinds uint64

// KindsOf returns the set of the kinds.
func KindsOf(kinds ...calls.Kind) (set Kinds) {
	for _, k := range kinds {
		set |= 1 << min(k, 63)
	}
	return set
}

// AnyKind is what code that replay can't see may lead to.
const AnyKind = ^Kinds(0)

// Sets of kinds.
var (
	Collectives = kindsThat(calls.Kind.Collective)
	// Messages are the calls that send, receive or probe.
	Messages = KindsOf(calls.Transfer, calls.Probe, calls.Take)
	// Completions are the calls that may end a request.
	Completions = KindsOf(calls.Wait, calls.WaitAll, calls.WaitAny, calls.Test, calls.Cancel)
	// Creations are those that may replace something that has been freed.
	Creations = KindsOf(calls.Dup, calls.Split, calls.Self, calls.NewExchange, calls.OpenFile, calls.CreateFile, calls.Init, calls.Alloc)
)

func kindsThat(has func(calls.Kind) bool) (set Kinds) {
	for k := range calls.Kind(64) {
		if has(k) {
			set |= KindsOf(k)
		}
	}
	return set
}

// An Index answers for the functions of one program.
type Index struct {
	program    *code.Program
	callees    map[string]Kinds // the calls that each may lead to
	messengers map[*code.Func]bool
}

// NewIndex returns an index of a program.
func NewIndex(p *code.Program) *Index { return &Index{p, map[string]Kinds{}, map[*code.Func]bool{}} }

// Meaning returns the description of a function of the runtime or of a generated wrapper, or nil.
func Meaning(name string, fn *code.Func) *calls.Call {
	if fn != nil {
		return fn.Wraps
	}
	return calls.Lookup(name)
}

// MeaningOf is Meaning for what an instruction of a function calls.
func (x *Index) MeaningOf(fn *code.Func, in *code.Instr) *calls.Call {
	if name := fn.Callee(in); name != "" {
		return Meaning(name, x.program.Func(name))
	}
	return nil
}

// Decides returns the calls that a guess at a place can decide about. Unless it is at a branch that is
// all, and else those that something between there and where its two ways meet can lead to.
func (x *Index) Decides(at *code.Place) Kinds {
	fn := at.Func
	block := &fn.Blocks[at.Block]
	// A way that returns may hand the decision to the caller.
	if !at.IsBranch() || int(block.Join) == len(fn.Blocks)-1 && len(fn.Blocks[block.Join].Phis) > 1 {
		return AnyKind
	}
	return x.Reaches(fn, fn.Blocks[fn.FirstDecidedBy(at.Block):block.Join])
}

// Skips returns the calls that one way of a branch leads to, and that the other, which starts at a block, leaves out.
func (x *Index) Skips(at *code.Place, to int32) (all Kinds) {
	fn := at.Func
	way := slices.IndexFunc(fn.Blocks[at.Block].Succs, func(e code.Edge) bool { return e.To == to })
	for _, b := range fn.SkippedBy(at.Block, way) {
		all |= x.Reaches(fn, fn.Blocks[b:b+1])
	}
	return all
}

// Reaches returns the calls that the blocks of a function may lead to.
func (x *Index) Reaches(fn *code.Func, blocks []code.Block) (all Kinds) {
	for _, block := range blocks {
		for i := range block.Instrs {
			switch in := &block.Instrs[i]; {
			case in.Op != code.Call, block.Fate != code.GoesOn, in.Name == "Error", in.Name == "String":
			case in.Name != "" || in.Args[0] >= 0:
				return AnyKind
			default:
				all |= x.reachedBy(fn.Callee(in))
			}
		}
	}
	return all
}

func (x *Index) reachedBy(callee string) Kinds {
	all, known := x.callees[callee]
	if known {
		return all
	}
	x.callees[callee] = AnyKind // recursion errs on this side
	fn := x.program.Func(callee)
	switch call := Meaning(callee, fn); {
	case call == nil && fn != nil:
		all = x.Reaches(fn, fn.Blocks)
	case call == nil:
	case call.Kind == calls.Unfollowed:
		all = AnyKind
	case call.Kind == calls.SplitHost:
		all = KindsOf(calls.Split)
	default:
		all = KindsOf(call.Kind)
	}
	x.callees[callee] = all
	return all
}

// NamesMessages reports whether a function, or one that it names, has a call that sends or receives.
func (x *Index) NamesMessages(fn *code.Func) bool {
	names, known := x.messengers[fn]
	if !known {
		x.messengers[fn] = false // for recursion
		names = slices.ContainsFunc(fn.Consts, func(c code.Const) bool {
			if c.Kind != code.ConstFunc {
				return false
			}
			callee := x.program.Func(c.Text)
			if call := Meaning(c.Text, callee); call != nil {
				return KindsOf(call.Kind)&Messages != 0
			}
			return callee != nil && x.NamesMessages(callee)
		})
		x.messengers[fn] = names
	}
	return names
}
