package lower

import (
	"cmp"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// layOut drops fn's unreachable blocks and orders the rest as package code
// describes, with Loops, Loop, Idom and Join filled in. A goto into the side of a loop
// becomes a dead end. It returns false if loops nest deeper than code.MaxLoopDepth.
func layOut(fn *code.Func, exit int32) bool {
	var preds [][]int32
	var header []int32
	for tries := 0; header == nil; tries++ {
		if tries > maxSideEntries {
			return false
		}
		reorder(fn, reversePostorder(fn, exit))
		exit, preds = int32(len(fn.Blocks)-1), make([][]int32, len(fn.Blocks))
		for i := range fn.Blocks {
			for _, e := range fn.Blocks[i].Succs {
				preds[e.To] = append(preds[e.To], int32(i))
			}
		}
		var from, to int32
		if header, from, to = findLoops(preds); header == nil {
			closeEdge(fn, from, to)
		}
	}
	findDominators(fn, preds)
	ok := true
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
	if reorder(fn, order); ok {
		findJoins(fn)
	}
	return ok
}

// maxSideEntries bounds the gotos into loops of one function, each of which costs a pass.
const maxSideEntries = 16

func closeEdge(fn *code.Func, from, to int32) {
	for i, e := range fn.Blocks[from].Succs {
		if e.To == to {
			fn.Blocks[from].Succs[i] = code.Edge{To: int32(len(fn.Blocks))}
		}
	}
	fn.Blocks = append(fn.Blocks, code.Block{Cond: code.None, Fate: code.EndsProcess})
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

// findLoops returns, for blocks in reverse postorder, the header of the innermost loop
// around each, or -1. A header belongs to the loop outside its own. If an edge enters a
// loop from the side, it returns that edge instead.
func findLoops(preds [][]int32) (header []int32, from, to int32) {
	header = slices.Repeat([]int32{-1}, len(preds))
	for h := int32(len(preds) - 1); h >= 0; h-- {
		var work [][2]int32
		for _, p := range preds[h] {
			if p > h {
				work = append(work, [2]int32{p, h})
			}
		}
		for len(work) > 0 {
			edge := work[len(work)-1]
			work = work[:len(work)-1]
			block := edge[0]
			for header[block] >= 0 {
				block = header[block]
			}
			if block < h {
				return nil, edge[0], edge[1]
			}
			if block > h {
				header[block] = h
				for _, p := range preds[block] {
					work = append(work, [2]int32{p, block})
				}
			}
		}
	}
	return header, 0, 0
}

// findJoins sets each block's Join to its nearest post-dominator. A back edge counts as
// an edge to where the exits of its loop meet, so that all edges lead forward.
func findJoins(fn *code.Func) {
	exit := int32(len(fn.Blocks) - 1)
	meet := func(a, b int32) int32 {
		for a != b && a != 0 {
			if a < b {
				a = fn.Blocks[a].Join
			} else {
				b = fn.Blocks[b].Join
			}
		}
		return b
	}
	after := make([]int32, len(fn.Loops))
	var beyond func(from int32, e code.Edge) int32
	beyond = func(from int32, e code.Edge) int32 {
		if e.To > from {
			return e.To
		}
		id := fn.Blocks[e.To].Loop
		if loop := &fn.Loops[id]; after[id] == 0 {
			for i := loop.Header; i <= loop.End; i++ {
				for _, out := range fn.Blocks[i].Succs {
					if !loop.Contains(out.To) && fn.Blocks[out.To].Fate <= fn.Blocks[i].Fate {
						after[id] = meet(after[id], beyond(i, out))
					}
				}
			}
			after[id] = cmp.Or(after[id], exit)
		}
		return after[id]
	}
	fn.Blocks[exit].Join = exit
	for i := exit - 1; i >= 0; i-- {
		var join int32
		for _, e := range fn.Blocks[i].Succs {
			if fn.Blocks[e.To].Fate <= fn.Blocks[i].Fate {
				join = meet(join, beyond(i, e))
			}
		}
		fn.Blocks[i].Join = cmp.Or(join, exit)
	}
}
