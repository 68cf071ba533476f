package lower

import (
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// fatesOf returns how the paths from each block of fn end. It errs towards
// GoesOn, which only makes replay try a path that turns out to end the job.
func (l *lowerer) fatesOf(fn *ir.Function) []code.Fate {
	if fates, ok := l.fates[fn]; ok {
		return fates
	}
	fates := make([]code.Fate, len(fn.Blocks))
	l.fates[fn] = fates // recursion sees GoesOn
	var work []*ir.BasicBlock
	for _, block := range fn.Blocks {
		if fates[block.Index] = l.ownFate(block); fates[block.Index] != code.GoesOn {
			work = append(work, block.Preds...)
		}
	}
	for len(work) > 0 {
		block := work[len(work)-1]
		work = work[:len(work)-1]
		fate := code.EndsProcess
		for _, succ := range block.Succs {
			fate = min(fate, fates[succ.Index])
		}
		if fate > fates[block.Index] {
			fates[block.Index] = fate
			work = append(work, block.Preds...)
		}
	}
	return fates
}

func (l *lowerer) ownFate(block *ir.BasicBlock) code.Fate {
	for _, instr := range block.Instrs {
		switch instr := instr.(type) {
		case *ir.Panic, *ir.Unreachable:
			return code.EndsProcess
		case *ir.Call:
			if l.exits(&instr.Call) {
				return code.EndsProcess
			}
		case *ir.Return:
			if err := returnedError(instr); err != nil && isFailure(err, block) {
				return code.ReturnsError
			}
		}
	}
	return code.GoesOn
}

func calleeName(c *ir.CallCommon) string {
	if c.IsInvoke() {
		return QualifiedName(c.Method)
	}
	if callee := c.StaticCallee(); callee != nil {
		if obj, ok := callee.Object().(*types.Func); ok {
			return QualifiedName(obj)
		}
	}
	return ""
}

// exits reports whether the call always fails the process.
func (l *lowerer) exits(c *ir.CallCommon) bool {
	name := calleeName(c)
	if name == "os.Exit" {
		status, ok := c.Args[0].(*ir.Const)
		return ok && status.Int64() != 0
	}
	if call := calls.Lookup(name); call != nil {
		return call.Kind == calls.Abort
	}
	if callee := c.StaticCallee(); callee != nil && callee.Blocks != nil && callee.Origin() == nil {
		return l.fatesOf(callee)[0] == code.EndsProcess && callee.Recover == nil
	}
	imported := l.program.Func(name)
	return calls.Fatal(name) || imported != nil && imported.Exits
}

// returnedError returns the error that ret returns, looking through a named result, or nil.
func returnedError(ret *ir.Return) ir.Value {
	if len(ret.Results) == 0 || !isError(ret.Results[len(ret.Results)-1].Type()) {
		return nil
	}
	return stored(ret.Results[len(ret.Results)-1])
}

// stored returns what the load v reads if its own block has just stored that, and otherwise v.
func stored(v ir.Value) ir.Value {
	load, ok := v.(*ir.Load)
	if !ok {
		return v
	}
	instrs := load.Block().Instrs
	for _, instr := range slices.Backward(instrs[:slices.Index(instrs, ir.Instruction(load))]) {
		if store, ok := instr.(*ir.Store); ok && store.Addr == load.X {
			return stored(store.Val)
		}
	}
	return v
}

// isFailure reports whether the error v is not nil in block.
func isFailure(v ir.Value, block *ir.BasicBlock) bool {
	switch v := v.(type) {
	case *ir.MakeInterface:
		return true
	case *ir.Call:
		if name := calleeName(&v.Call); name == "errors.New" || name == "fmt.Errorf" {
			return true
		}
	case *ir.Load:
		if g, ok := v.X.(*ir.Global); ok && g.Name() != "err" { // a sentinel
			return true
		}
	}
	// The test is nearly always close by; the bound keeps huge functions linear.
	for range 16 {
		if block = guarded(block); block == nil {
			return false
		}
		branch := block.Preds[0]
		if test, ok := branch.Control().(*ir.If); ok {
			if err, succ, ok := errorTest(test); ok && branch.Succs[succ] == block && sameError(err, v) {
				return true
			}
		}
		block = branch
	}
	return false
}

// guarded returns the nearest dominator of block, itself included, that has one predecessor.
func guarded(block *ir.BasicBlock) *ir.BasicBlock {
	for block != nil && len(block.Preds) != 1 {
		block = block.Idom()
	}
	return block
}

func sameError(tested, v ir.Value) bool {
	a, ok1 := tested.(*ir.Load)
	b, ok2 := v.(*ir.Load)
	return stored(tested) == v || ok1 && ok2 && a.X == b.X
}

// errorTest returns the error that test compares with nil, and the successor on which it is not nil.
func errorTest(test *ir.If) (err ir.Value, succ int, ok bool) {
	cmp, ok := test.Cond.(*ir.BinOp)
	if !ok || !isError(cmp.X.Type()) {
		return nil, 0, false
	}
	if cmp.Op == token.EQL {
		succ = 1
	}
	if c, ok := cmp.Y.(*ir.Const); ok && c.IsNil() {
		return cmp.X, succ, true
	}
	c, ok := cmp.X.(*ir.Const)
	return cmp.Y, succ, ok && c.IsNil()
}

// errorFlags says what becomes of the error that a call returns.
func (b *body) errorFlags(call *ir.Call) code.Flag {
	results := call.Call.Signature().Results()
	if results.Len() == 0 || !isError(results.At(results.Len()-1).Type()) {
		return 0
	}
	if results.Len() == 1 {
		return b.errorUses(call, 0)
	}
	for _, use := range *call.Referrers() {
		if e, ok := use.(*ir.Extract); ok && e.Index == results.Len()-1 {
			return b.errorUses(e, 0)
		}
	}
	return 0
}

func (b *body) errorUses(err ir.Value, depth int) (flags code.Flag) {
	if depth > 2 {
		return 0
	}
	for _, use := range *err.Referrers() {
		switch use := use.(type) {
		case *ir.Return:
			if use.Block() == err.(ir.Instruction).Block() {
				flags |= code.ErrorReturns
			}
		case *ir.Phi:
			flags |= b.errorUses(use, depth+1)
		case *ir.Store:
			if join := joinOf(use.Addr); join != nil {
				flags |= b.errorUses(join, depth)
			}
			for _, instr := range use.Block().Instrs {
				if load, ok := instr.(*ir.Load); ok && load.X == use.Addr && stored(load) == stored(err) {
					flags |= b.errorUses(load, depth+1)
				}
			}
		case *ir.BinOp:
			flags |= b.testedError(use)
		case *ir.Call:
			if name := calleeName(&use.Call); name == "errors.Is" || name == "errors.As" || name == "errors.AsType" {
				flags |= code.ErrorExpected
			} else if call := calls.Lookup(name); call != nil && call.Kind == calls.Agree && !isTested(err, depth) {
				flags |= b.errorUses(use, depth)
			}
		}
	}
	if flags&code.ErrorExpected != 0 {
		return code.ErrorExpected
	}
	return flags
}

// joinOf returns the call of errors.Join that addr is an argument of, or nil.
func joinOf(addr ir.Value) *ir.Call {
	elem, ok := addr.(*ir.IndexAddr)
	if !ok || elem.X.Referrers() == nil {
		return nil
	}
	for _, use := range *elem.X.Referrers() {
		if args, ok := use.(*ir.Slice); ok && len(*args.Referrers()) == 1 {
			if call, ok := (*args.Referrers())[0].(*ir.Call); ok && calleeName(&call.Call) == "errors.Join" {
				return call
			}
		}
	}
	return nil
}

// isTested reports whether an error, or one that has been merged into it, is compared.
func isTested(err ir.Value, depth int) bool {
	compares := func(use ir.Instruction) bool { _, ok := use.(*ir.BinOp); return ok }
	if uses := err.Referrers(); uses != nil && slices.ContainsFunc(*uses, compares) {
		return true
	}
	phi, ok := err.(*ir.Phi)
	return ok && depth > 0 && slices.ContainsFunc(phi.Edges, func(v ir.Value) bool {
		_, isNil := v.(*ir.Const)
		return !isNil && isTested(v, depth-1)
	})
}

func (b *body) testedError(cmp *ir.BinOp) code.Flag {
	test, ok := cmp.Block().Control().(*ir.If)
	if !ok || test.Cond != cmp {
		return 0
	}
	_, succ, ok := errorTest(test)
	if !ok {
		return 0
	}
	fates, succs := b.fatesOf(b.src), cmp.Block().Succs
	switch fates[succs[succ].Index] {
	case code.ReturnsError:
		return code.ErrorReturns
	case code.EndsProcess:
		return code.ErrorExits
	}
	return flagIf(fates[succs[1-succ].Index] != code.GoesOn, code.ErrorExpected)
}
