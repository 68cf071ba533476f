package coll

import "slices"

// This file has the algorithms that move data without combining it.

func (t *team) bcastTree(data []byte, root int) {
	tr := t.tree(root)
	if tr.parent != none {
		t.recv(data, tr.parent)
	}
	for _, child := range tr.children() {
		t.send(data, child.member)
	}
}

// bcastScatter scatters data and gathers it again, so that no member sends more
// than twice its size.
func (t *team) bcastScatter(data []byte, root int) {
	b := blocks{units: len(data), unit: 1, n: t.size}
	tr := t.tree(root)
	t.scatterDown(&tr, b.span(data, 0, tr.lo, tr.hi), b)
	// The root's buffer may only be read, and it has every block already.
	t.bruck(data, b, root)
}

// scatterDown fills part with the blocks of this member's subtree, and passes
// on those of its children.
func (t *team) scatterDown(tr *tree, part []byte, b blocks) {
	if tr.parent != none {
		t.recv(part, tr.parent)
	}
	for _, child := range tr.children() {
		t.send(b.span(part, tr.lo, child.lo, child.hi), child.member)
	}
}

func (t *team) scatterTree(all, mine []byte, b blocks, root int) {
	tr := t.tree(root)
	if tr.parent != none {
		if tr.n == 0 {
			t.recv(mine, tr.parent)
			return
		}
		all = t.g.scratch(b.start(tr.hi) - b.start(tr.lo))
	}
	t.scatterDown(&tr, all, b)
	copy(mine, b.span(all, tr.lo, t.me, t.me+1))
}

func (t *team) scatterDirect(all, mine []byte, b blocks, root int) {
	if t.me != root {
		t.recv(mine, root)
		return
	}
	for d := 1; d < t.size; d++ {
		t.send(b.of(all, t.after(d)), t.after(d))
	}
	copy(mine, b.of(all, root))
}

func (t *team) gatherTree(mine, all []byte, b blocks, root int) {
	tr := t.tree(root)
	if tr.parent != none {
		if tr.n == 0 {
			t.send(mine, tr.parent)
			return
		}
		all = t.g.scratch(b.start(tr.hi) - b.start(tr.lo))
	}
	copy(b.span(all, tr.lo, t.me, t.me+1), mine)
	for _, child := range slices.Backward(tr.children()) {
		t.recv(b.span(all, tr.lo, child.lo, child.hi), child.member)
	}
	if tr.parent != none {
		t.send(all, tr.parent)
	}
}

func (t *team) gatherDirect(mine, all []byte, b blocks, root int) {
	if t.me != root {
		t.send(mine, root)
		return
	}
	copy(b.of(all, root), mine)
	for d := 1; d < t.size; d++ {
		t.recv(b.of(all, t.after(d)), t.after(d))
	}
}

// bruck completes all, of which each member has its own block, by doubling the
// run of blocks that each has. A run that wraps round goes as two messages.
// Nothing is sent to the member full, which may be none.
func (t *team) bruck(all []byte, b blocks, full int) {
	run := func(first, n int) [2][]byte {
		end := first + n
		return [2][]byte{b.span(all, 0, first, min(end, t.size)), b.span(all, 0, 0, max(end-t.size, 0))}
	}
	for d := 1; d < t.size; d *= 2 {
		n, dest, source := min(d, t.size-d), t.after(-d), t.after(d)
		var out, in [2][]byte
		if dest != full {
			out = run(t.me, n)
		}
		if t.me != full {
			in = run(source, n)
		}
		t.exchange(out[0], dest, in[0], source)
		t.exchange(out[1], dest, in[1], source)
	}
}

func (t *team) allgatherBruck(mine, all []byte, b blocks) {
	copy(b.of(all, t.me), mine)
	t.bruck(all, b, none)
}

func (t *team) allgatherRing(mine, all []byte, b blocks) {
	copy(b.of(all, t.me), mine)
	for d := range t.size - 1 {
		t.exchange(b.of(all, t.after(-d)), t.after(1), b.of(all, t.after(-d-1)), t.after(-1))
	}
}

func (t *team) alltoallPairwise(send []byte, out blocks, recv []byte, in blocks) {
	copy(in.of(recv, t.me), out.of(send, t.me))
	for d := 1; d < t.size; d++ {
		dest, source := t.after(d), t.after(-d)
		t.exchange(out.of(send, dest), dest, in.of(recv, source), source)
	}
}

// column fills recv with this member's block of each member's send buffer in all.
func (t *team) column(recv, all []byte) {
	b := equalBlocks(len(recv) / t.size)
	for member := range t.size {
		copy(b.of(recv, member), b.of(all, member*t.size+t.me))
	}
}

// alltoallBruck moves each block towards its owner by one bit of their distance
// a round. The block with d places to go in all is always in slot(d) of recv,
// which is where it must end.
func (t *team) alltoallBruck(send, recv []byte) {
	b := equalBlocks(len(send) / t.size)
	slot := func(d int) []byte { return b.of(recv, t.after(-d)) }
	for d := range t.size {
		copy(slot(d), b.of(send, t.after(d)))
	}
	out, in := t.g.scratch(len(send)/2), t.g.scratch(len(send)/2)
	for bit := 1; bit < t.size; bit *= 2 {
		n := 0
		for d := bit; d < t.size; d = (d + 1) | bit {
			n += copy(out[n:], slot(d))
		}
		t.exchange(out[:n], t.after(bit), in[:n], t.after(-bit))
		n = 0
		for d := bit; d < t.size; d = (d + 1) | bit {
			n += copy(slot(d), in[n:])
		}
	}
}
