package interp

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

func (t *Thread) deferCall(in *code.Instr, args []value.Value) {
	f := t.Frame
	if owner, ok := t.get(code.Operand(in.N)).P.(*Frame); ok {
		f = owner
	}
	if (f.forked || f != t.Frame || t.sweep != nil) && !t.Effect() {
		return
	}
	f.defers = append(f.defers, deferred{in, f.block, f.index, args})
	if len(args) > 0 {
		fn, ok := args[0].P.(*Closure)
		f.recovers = f.recovers || ok && t.Resolve(fn.Target).Func != nil && fn.Func.Recovers
	}
}

func (t *Thread) runDefers() {
	f := t.Frame
	block, index := f.block, f.index
	for _, d := range slices.Backward(f.defers) {
		f.block, f.index = d.block, d.index // so that findings point at the defer statement
		if t.invoke(d.in, d.args); t.Halt != Running {
			break
		}
	}
	f.block, f.index = block, index
}

// panic ends the path, unless a deferred call may recover.
func (t *Thread) panic() {
	if !t.Frame.recovers {
		t.Die()
	} else if t.Effect() {
		t.Halt = Panicking
	}
}

// unwind runs the deferred calls of the current frame after a panic. If one
// recovers, it sets the frame's results and lets the thread go on.
func (t *Thread) unwind() {
	f := t.Frame
	t.Halt, t.panicked = Running, true
	switch t.runDefers(); {
	case t.Halt != Running:
	case t.panicked && f.Parent.recovers:
		t.Halt = Panicking
	case t.panicked:
		t.Die()
	default:
		t.Handled = true
		for i, reg := range f.Func.Results() {
			if f.regs[reg] = (value.Value{}); i < len(f.Func.NamedResults) {
				f.regs[reg] = t.Peek(t.Pointer(t.get(f.Func.NamedResults[i]))).Shared()
			}
		}
	}
}

func (t *Thread) recover() value.Value {
	if !t.panicked {
		return value.Value{}
	}
	t.panicked = false
	return t.NewError()
}

// Fault is a panic of Go's own, about the values.
func (t *Thread) Fault(about ...value.Value) {
	if t.Frame.recovers {
		t.panic()
	} else {
		t.Object(about...)
	}
}
