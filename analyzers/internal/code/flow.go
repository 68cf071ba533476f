package code

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/ident"
)

// DecidesTrips reports whether the block's branch enters or ends a loop.
func (fn *Func) DecidesTrips(index int32) bool {
	block := &fn.Blocks[index]
	loop := &fn.Loops[block.Loop]
	return fn.EntersLoop(block) || loop.Contains(block.Succs[0].To) != loop.Contains(block.Succs[1].To)
}

// GoesOnSwitching reports whether the block tests a case of a switch that has more.
func (fn *Func) GoesOnSwitching(block *Block) bool {
	if len(block.Succs) != 2 || len(block.Instrs) == 0 || len(fn.Blocks[block.Succs[1].To].Instrs) != 1 {
		return false
	}
	next := &fn.Blocks[block.Succs[1].To]
	a, b := &block.Instrs[len(block.Instrs)-1], &next.Instrs[0]
	return a.Op == Binary && b.Op == Binary && a.Tok == token.EQL && b.Tok == token.EQL && a.Args[0] == b.Args[0]
}

// ReturnsAtOnce reports whether the block leads straight to the exit.
func (fn *Func) ReturnsAtOnce(block int32) bool {
	succs := fn.Blocks[block].Succs
	return len(succs) == 1 && int(succs[0].To) == len(fn.Blocks)-1
}

// EntersLoop reports whether the block's branch is the test before a loop's first trip.
func (fn *Func) EntersLoop(block *Block) bool {
	to := block.Succs[0].To
	loop := fn.Blocks[to].Loop
	return loop != 0 && loop != block.Loop && fn.Loops[loop].Header == to
}

// Dominates reports whether every path to block b leads through block a.
func (fn *Func) Dominates(a, b int32) bool {
	for b > a {
		b = fn.Blocks[b].Idom
	}
	return a == b
}

// ComparesFloats reports whether the block's condition is a comparison of floats.
func (fn *Func) ComparesFloats(block *Block) bool {
	in := block.Comparison()
	return in != nil && in.Num.IsFloat()
}

// Comparison returns the instruction of the block that its branch tests, or nil.
func (block *Block) Comparison() *Instr {
	cond := block.Cond
	for i := len(block.Instrs) - 1; i >= 0; i-- {
		switch in := &block.Instrs[i]; {
		case in.Dst != cond:
		case in.Op == Unary:
			cond = in.Args[0]
		case in.Op == Binary:
			return in
		default:
			return nil
		}
	}
	return nil
}

// CallsFrom weighs the calls that one way of the block's branch leads to, before the two ways meet. It looks only so far.
func (fn *Func) CallsFrom(block *Block, succ int, weight func(callee string) int) (calls int) {
	const horizon = 64
	first := block.Succs[succ].To
	reached := uint64(1)
	for i := first; i < min(block.Join, first+horizon); i++ {
		if reached&(1<<(i-first)) == 0 || fn.Blocks[i].Fate != GoesOn {
			continue
		}
		for j := range fn.Blocks[i].Instrs {
			if in := &fn.Blocks[i].Instrs[j]; in.Op == Call {
				calls += weight(fn.Callee(in))
			}
		}
		for _, e := range fn.Blocks[i].Succs {
			if e.To > i {
				reached |= 1 << (e.To - first)
			}
		}
	}
	return calls
}

// FirstDecidedBy returns the first of the blocks that the branch of a block decides about. They end at its Join.
func (fn *Func) FirstDecidedBy(index int32) int32 {
	block, first := &fn.Blocks[index], index+1
	for loop := &fn.Loops[block.Loop]; loop.Depth > 0 && !loop.Contains(block.Join); loop = &fn.Loops[loop.Parent] {
		first = loop.Header
	}
	return first
}

// SiteOf names an instruction, or with the count of a block's instructions its end.
func (fn *Func) SiteOf(block int32, index int) uint64 {
	return ident.Mix(fn.ID, uint64(block)<<32|uint64(index))
}

// Continues reports whether one way of a block's branch leads straight to a loop's next trip.
func (fn *Func) Continues(block int32, succ int) bool {
	return fn.Blocks[block].Succs[succ].To <= block
}

// CountExits returns the number of edges that leave a loop.
func (fn *Func) CountExits(l *Loop) (n int) {
	for _, block := range fn.Blocks[l.Header : l.End+1] {
		for _, e := range block.Succs {
			if !l.Contains(e.To) {
				n++
			}
		}
	}
	return n
}

// TripsLeft returns how many trips a loop has left, given its step and how far its bound lies above its phi.
func (c *Counter) TripsLeft(gap, step int64) (int64, bool) {
	if gap -= c.Lead; c.Down {
		gap = -gap
	}
	switch up := !c.Down; {
	case c.Test == token.LSS && up, c.Test == token.GTR && !up, c.Test == token.NEQ:
	case c.Test == token.LEQ && up, c.Test == token.GEQ && !up:
		gap++
	default:
		return 0, false
	}
	return max(0, (gap+step-1)/step), true
}

// ReachedFrom returns the blocks that one way of a block's branch leads to without a further trip of a loop.
func (fn *Func) ReachedFrom(from int32, succ int) []bool {
	reached := make([]bool, len(fn.Blocks))
	jump := func(from, to int32) {
		if to > from {
			reached[to] = true
			return
		}
		loop := &fn.Loops[fn.Blocks[to].Loop]
		for _, block := range fn.Blocks[loop.Header : loop.End+1] {
			for _, e := range block.Succs {
				reached[e.To] = reached[e.To] || e.To > loop.End
			}
		}
	}
	jump(from, fn.Blocks[from].Succs[succ].To)
	for i := from + 1; int(i) < len(fn.Blocks); i++ {
		for _, e := range fn.Blocks[i].Succs {
			if reached[i] {
				jump(i, e.To)
			}
		}
	}
	return reached
}

// SkippedBy returns the blocks that a branch leaves out when it goes one way: those that only the other leads to.
func (fn *Func) SkippedBy(from int32, succ int) (skipped []int32) {
	taken := fn.ReachedFrom(from, succ)
	for b, reached := range fn.ReachedFrom(from, 1-succ) {
		if reached && !taken[b] {
			skipped = append(skipped, int32(b))
		}
	}
	return skipped
}
