// Package tree has rooted binary trees in an array, tips first and the root last.
package tree

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// Node is flat, so that a tree can be sent as it is.
type Node struct {
	Parent, Left, Right int32
	Length              float64
}

// Tree has 2n-1 nodes for n taxa.
type Tree []Node

// Random joins n tips in random order.
func Random(n int, rng *rand.Rand) Tree {
	t := make(Tree, 2*n-1)
	var open []int32
	for i := range t {
		t[i] = Node{-1, -1, -1, 0.02 + 0.08*rng.ExpFloat64()}
		if i >= n {
			rng.Shuffle(len(open), func(a, b int) { open[a], open[b] = open[b], open[a] })
			t[i].Left, t[i].Right = open[0], open[1]
			t[open[0]].Parent, t[open[1]].Parent = int32(i), int32(i)
			open = open[2:]
		}
		open = append(open, int32(i))
	}
	return t
}

// Taxa is the number of tips.
func (t Tree) Taxa() int { return (len(t) + 1) / 2 }

// Root is the index of the root.
func (t Tree) Root() int32 { return int32(len(t) - 1) }

// Clone copies the tree.
func (t Tree) Clone() Tree { return slices.Clone(t) }

// Length sums the branches.
func (t Tree) Length() float64 {
	var sum float64
	for _, n := range t[:len(t)-1] {
		sum += n.Length
	}
	return sum
}

// PostOrder visits the inner nodes, children first.
func (t Tree) PostOrder(visit func(int32)) {
	var walk func(int32)
	walk = func(i int32) {
		if t[i].Left < 0 {
			return
		}
		walk(t[i].Left)
		walk(t[i].Right)
		visit(i)
	}
	walk(t.Root())
}

// NNI swaps a child of a random inner node with that node's sibling.
func (t Tree) NNI(rng *rand.Rand) {
	v := int32(t.Taxa() + rng.IntN(t.Taxa()-2))
	p := t[v].Parent
	sibling, child := &t[p].Left, &t[v].Left
	if *sibling == v {
		sibling = &t[p].Right
	}
	if rng.IntN(2) == 0 {
		child = &t[v].Right
	}
	*sibling, *child = *child, *sibling
	t[*sibling].Parent, t[*child].Parent = p, v
}

// Splits lists the nontrivial bipartitions, as masks that exclude taxon 0.
func (t Tree) Splits() []uint64 {
	n := t.Taxa()
	below := make([]uint64, len(t))
	for i := range n {
		below[i] = 1 << i
	}
	all := uint64(1)<<n - 1
	var splits []uint64
	t.PostOrder(func(i int32) {
		below[i] = below[t[i].Left] | below[t[i].Right]
		s := below[i]
		if s&1 != 0 {
			s ^= all
		}
		if s&(s-1) != 0 && s != all-1 && !slices.Contains(splits, s) {
			splits = append(splits, s)
		}
	})
	return splits
}

// Newick formats the tree.
func (t Tree) Newick(names []string) string {
	text := make([]string, len(t))
	copy(text, names)
	t.PostOrder(func(i int32) {
		l, r := t[i].Left, t[i].Right
		text[i] = fmt.Sprintf("(%s:%.4f,%s:%.4f)", text[l], t[l].Length, text[r], t[r].Length)
	})
	return text[t.Root()] + ";"
}
