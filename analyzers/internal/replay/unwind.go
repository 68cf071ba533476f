package replay

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

func (t *thread) deferCall(in *code.Instr, args []value) {
	f := t.frame
	if owner, ok := t.get(code.Operand(in.N)).p.(*frame); ok {
		f = owner
	}
	if (f.forked || f != t.frame) && !t.effect() {
		return
	}
	f.defers = append(f.defers, deferred{in, f.block, f.index, args})
	if len(args) > 0 {
		fn, ok := args[0].p.(*closure)
		f.recovers = f.recovers || ok && t.resolve(fn.target).fn != nil && fn.fn.Recovers
	}
}

func (t *thread) runDefers() {
	f := t.frame
	block, index := f.block, f.index
	for _, d := range slices.Backward(f.defers) {
		f.block, f.index = d.block, d.index // so that findings point at the defer statement
		if t.invoke(d.in, d.args); t.halt != running {
			break
		}
	}
	f.block, f.index = block, index
}

// panic ends the path, unless a deferred call may recover.
func (t *thread) panic() {
	if !t.frame.recovers {
		t.die()
	} else if t.effect() {
		t.halt = panicking
	}
}

// unwind runs the deferred calls of the current frame after a panic. If one
// recovers, it sets the frame's results and lets the thread go on.
func (t *thread) unwind() {
	f := t.frame
	t.halt, t.panicked = running, true
	switch t.runDefers(); {
	case t.halt != running:
	case t.panicked && f.parent.recovers:
		t.halt = panicking
	case t.panicked:
		t.die()
	default:
		t.handled = true
		for i, reg := range f.fn.Blocks[len(f.fn.Blocks)-1].Phis {
			if f.regs[reg] = (value{}); i < len(f.fn.NamedResults) {
				f.regs[reg] = t.peek(t.pointer(t.get(f.fn.NamedResults[i]))).shared()
			}
		}
	}
}

func (t *thread) recover() value {
	if !t.panicked {
		return value{}
	}
	t.panicked = false
	return t.newError()
}
