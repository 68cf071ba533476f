package explore

import (
	"go/token"
	"iter"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/reach"
)

// A Call is a place in a package's source that communicates.
type Call struct {
	Pos, End token.Pos
	Name     string
	// Lacks says why no run has checked it, or is empty.
	Lacks string
}

// calls accounts for each direct call that communicates, in the package being explored.
func (e *explorer) calls(pkg *code.Package) (all []Call) {
	for _, fn := range pkg.Funcs {
		for in, meaning := range e.callsIn(fn) {
			reached, lacks := e.monitor.Call(fn, in.Pos)
			if !reached {
				lacks = e.whyUnreached(fn)
			}
			pos, end := in.Pos.Range()
			all = append(all, Call{pos, end, meaning.Name, lacks})
		}
	}
	return all
}

// callsIn yields the instructions of a function that call the runtime, or a generated wrapper, to communicate.
func (e *explorer) callsIn(fn *code.Func) iter.Seq2[*code.Instr, *calls.Call] {
	return func(yield func(*code.Instr, *calls.Call) bool) {
		for _, block := range fn.Blocks {
			for i := range block.Instrs {
				in := &block.Instrs[i]
				name := fn.Callee(in)
				if name == "" || in.Pos.Line == 0 {
					continue
				}
				if call := reach.Meaning(name, e.Program.Func(name)); call != nil && call.Kind.Communicates() && !yield(in, call) {
					return
				}
			}
		}
	}
}

func (e *explorer) whyUnreached(fn *code.Func) string {
	for _, l := range e.Limits {
		if l.At.Func == fn {
			return "no run reaches it: " + l.Reason
		}
	}
	return "no run reaches it on a path that the job survives, with the sizes and settings tried"
}
