package lower

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// layOut drops fn's unreachable blocks and orders the rest as package code
// describes, with Loops, Loop and Idom filled in. It returns false if gotos make
// a loop with two entries, or if loops nest deeper than code.MaxLoopDepth.
func layOut(fn *code.Func, exit int32) bool {
	reorder(fn, reversePostorder(fn, exit))
	preds := make([][]int32, len(fn.Blocks))
	for i := range fn.Blocks {
		for _, e := range fn.Blocks[i].Succs {
			preds[e.To] = append(preds[e.To], int32(i))
		}
	}
	findDominators(fn, preds)
	header, ok := findLoops(preds)
	if !ok {
		return false
	}
	members := make([][]int32, len(fn.Blocks)+1) // by 1 plus the header
	for block, h := range header {
		members[h+1] = append(members[h+1], int32(block))
	}
	fn.Loops = []code.Loop{{End: int32(len(fn.Blocks) - 1)}}
	var order []int32
	var place func(block, loop int32)
	place = func(block, loop int32) {
		isHeader := slices.ContainsFunc(preds[block], func(p int32) bool { return p >= block })
		if isHeader {
			depth := fn.Loops[loop].Depth + 1
			ok = ok && depth <= code.MaxLoopDepth
			fn.Loops = append(fn.Loops, code.Loop{Header: int32(len(order)), Parent: loop, Depth: depth})
			loop = int32(len(fn.Loops) - 1)
		}
		fn.Blocks[block].Loop = loop
		order = append(order, block)
		if isHeader {
			for _, member := range members[block+1] {
				place(member, loop)
			}
			fn.Loops[loop].End = int32(len(order) - 1)
		}
	}
	for _, block := range members[0] {
		place(block, 0)
	}
	reorder(fn, order)
	return ok
}

// reversePostorder lists the reachable blocks, and then the exit.
func reversePostorder(fn *code.Func, exit int32) []int32 {
	order := []int32{exit}
	seen := make([]bool, len(fn.Blocks))
	seen[exit] = true
	var visit func(int32)
	visit = func(block int32) {
		seen[block] = true
		for _, e := range slices.Backward(fn.Blocks[block].Succs) {
			if !seen[e.To] {
				visit(e.To)
			}
		}
		order = append(order, block)
	}
	visit(0)
	slices.Reverse(order)
	return order
}

func reorder(fn *code.Func, order []int32) {
	index := make([]int32, len(fn.Blocks))
	for i, old := range order {
		index[old] = int32(i)
	}
	blocks := make([]code.Block, len(order))
	for i, old := range order {
		blocks[i] = fn.Blocks[old]
		blocks[i].Idom = index[blocks[i].Idom]
		for j := range blocks[i].Succs {
			blocks[i].Succs[j].To = index[blocks[i].Succs[j].To]
		}
	}
	fn.Blocks = blocks
}

// findDominators needs one pass, since back edges of loops with one entry change no dominator.
func findDominators(fn *code.Func, preds [][]int32) {
	for block := int32(1); int(block) < len(preds); block++ {
		idom := int32(-1)
		for _, p := range slices.Backward(preds[block]) {
			if p >= block {
				continue
			}
			for idom >= 0 && idom != p {
				if idom > p {
					idom = fn.Blocks[idom].Idom
				} else {
					p = fn.Blocks[p].Idom
				}
			}
			idom = p
		}
		fn.Blocks[block].Idom = max(idom, 0)
	}
}

// findLoops returns, for blocks in reverse postorder, the header of the
// innermost loop around each, or -1. A header belongs to the loop outside its own.
func findLoops(preds [][]int32) (header []int32, ok bool) {
	header = slices.Repeat([]int32{-1}, len(preds))
	for h := int32(len(preds) - 1); h >= 0; h-- {
		var work []int32
		for _, p := range preds[h] {
			if p > h {
				work = append(work, p)
			}
		}
		for len(work) > 0 {
			block := work[len(work)-1]
			work = work[:len(work)-1]
			for header[block] >= 0 {
				block = header[block]
			}
			if block < h {
				return nil, false
			}
			if block > h {
				header[block] = h
				work = append(work, preds[block]...)
			}
		}
	}
	return header, true
}
