package coll

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/op"
)

// This file has the algorithms that combine data. All combine neighbouring runs
// of members with the lower run on the left, so an operation need not commute,
// and all allow send and recv to be the same memory.

// A reduction is a kernel and the bytes that it combines at a time.
type reduction struct {
	kernel op.Kernel
	unit   int
	g      *Group
}

// combine sets dst to mine and theirs combined, in the order of their owners.
// After a failure theirs is not data, and a user's function must not see it.
func (r reduction) combine(dst, mine, theirs []byte, theirsFirst bool) {
	switch {
	case r.g.failure != nil:
	case theirsFirst:
		r.kernel(dst, theirs, mine)
	default:
		r.kernel(dst, mine, theirs)
	}
}

// evenly divides n bytes among size members without splitting a unit.
func (r reduction) evenly(n, size int) blocks {
	return blocks{units: n / r.unit, unit: r.unit, n: size}
}

// reduceTree leaves the result in the root's recv. Other members may pass nil,
// or memory to work in.
func (t *team) reduceTree(r reduction, send, recv []byte, root int) {
	tr := t.tree(root)
	sum := send
	if tr.n > 0 {
		if recv == nil {
			recv = t.g.scratch(len(send))
		}
		in := t.g.scratch(len(send))
		for _, child := range slices.Backward(tr.children()) {
			t.recv(in, child.member)
			r.combine(recv, sum, in, child.member < t.me)
			sum = recv
		}
	}
	if tr.parent != none {
		t.send(sum, tr.parent)
	} else if tr.n == 0 {
		copy(recv, send)
	}
}

// reduceScatterPairwise gets this member's block straight from every other.
// They come from the members below it, then from those above, each downwards.
func (t *team) reduceScatterPairwise(r reduction, send, recv []byte, b blocks) {
	mine := b.of(send, t.me)
	in, low, high := t.g.scratch(len(mine)), t.g.scratch(len(mine)), t.g.scratch(len(mine))
	for d := 1; d < t.size; d++ {
		dest, source := t.after(d), t.after(-d)
		if source == t.size-1 {
			t.exchange(b.of(send, dest), dest, high, source)
			continue
		}
		t.exchange(b.of(send, dest), dest, in, source)
		if source < t.me {
			r.combine(low, mine, in, true)
			mine = low
		} else {
			r.combine(high, high, in, true)
		}
	}
	if t.me < t.size-1 {
		r.combine(low, mine, high, false)
		mine = low
	}
	copy(recv, mine)
}

func (t *team) reduceScatterTree(r reduction, send, recv []byte, b blocks) {
	var all []byte
	if t.me == 0 {
		all = t.g.scratch(len(send))
	}
	t.reduceTree(r, send, all, 0)
	t.scatterTree(all, recv, b, 0)
}

// reducePairwise spreads the combining over all members.
func (t *team) reducePairwise(r reduction, send, recv []byte, root int) {
	b := r.evenly(len(send), t.size)
	part := t.g.scratch(len(b.of(send, t.me)))
	t.reduceScatterPairwise(r, send, part, b)
	t.gatherDirect(part, recv, b, root)
}

// allreduceCube runs recursive doubling, or with halve Rabenseifner's
// algorithm, which sends only twice the data in all. Either way each element
// comes from one order of combining, so all members get the same bits.
func (t *team) allreduceCube(r reduction, send, recv []byte, halve bool) {
	c := t.cube()
	switch {
	case t.size == 1:
		copy(recv, send)
		return
	case c.me == none:
		t.send(send, c.partner)
		t.recv(recv, c.partner)
		return
	}
	in := t.g.scratch(len(send))
	if c.partner != none {
		t.recv(in, c.partner)
		r.combine(recv, send, in, false)
		send = recv
	}
	if halve {
		t.halve(r, c, 1, send, recv, in)
	} else {
		for bit := 1; bit < c.size; bit *= 2 {
			t.exchange(send, c.across(bit), in, c.across(bit))
			r.combine(recv, send, in, c.me&bit != 0)
			send = recv
		}
	}
	if c.partner != none {
		t.send(recv, c.partner)
	}
}

// halve gives half of send to the member across bit and reduces the other half
// with the members across the higher bits. The two then swap their results.
func (t *team) halve(r reduction, c cube, bit int, send, recv, in []byte) {
	if bit == c.size {
		return
	}
	peer, halves, kept := c.across(bit), r.evenly(len(send), 2), min(c.me&bit, 1)
	mine, result := halves.of(send, kept), halves.of(recv, kept)
	theirs := in[:len(mine)]
	if !sameMemory(send, recv) {
		theirs = result // one buffer fewer in the cache
	}
	t.exchange(halves.of(send, 1-kept), peer, theirs, peer)
	r.combine(result, mine, theirs, kept == 1)
	t.halve(r, c, 2*bit, result, result, in)
	t.exchange(result, peer, halves.of(recv, 1-kept), peer)
}

func sameMemory(a, b []byte) bool { return len(a) > 0 && &a[0] == &b[0] }

// scan doubles, each round, the run of members that this one has combined. An
// exclusive scan leaves the first member's recv alone.
func (t *team) scan(r reduction, send, recv []byte, exclusive bool) {
	sum, in := recv, t.g.scratch(len(send))
	if exclusive {
		sum = t.g.scratch(len(send))
	}
	copy(sum, send)
	for d := 1; d < t.size; d *= 2 {
		out := sum
		if t.me+d >= t.size {
			out = nil
		}
		if t.me < d {
			t.send(out, t.me+d)
			continue
		}
		t.exchange(out, t.me+d, in, t.me-d)
		r.combine(sum, sum, in, true)
		if exclusive && d == 1 {
			copy(recv, in)
		} else if exclusive {
			r.combine(recv, recv, in, true)
		}
	}
}
