package stall

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/internal/ranks"
)

// A Node is some ranks that do the same thing, and wait for the same ranks.
type Node struct {
	Ranks string `json:"ranks"`
	Doing string `json:"doing"`
	For   []int  `json:"for,omitempty"` // the nodes that hold the ranks that they wait for
}

// Graph returns the picture as nodes for a drawing. In a large one, the last stands for all the rest.
func (p *Picture) Graph() []Node {
	type key struct{ doing, awaited string }
	var like groups[key, int]
	awaited := map[key][]int{}
	for _, s := range p.states {
		k := key{doing: cmp.Or(s.Others.Main, s.Others.Active)}
		if len(s.Waits) > 0 {
			k.doing = slices.MaxFunc(s.Waits, func(a, b Wait) int { return cmp.Compare(a.Age, b.Age) }).String()
		}
		peers := p.awaited(s)
		k.awaited = fmt.Sprint(peers)
		like.add(k, s.Rank)
		awaited[k] = peers
	}
	nodeOf := make([]int, p.size)
	var nodes []Node
	var members [maxGroups][]int
	for i, k := range like.keys {
		if i < maxGroups {
			nodes = append(nodes, Node{Doing: k.doing})
		} else if i = maxGroups - 1; nodes[i].Doing != k.doing {
			nodes[i].Doing = "various calls"
		}
		for _, rank := range like.values[k] {
			nodeOf[rank], members[i] = i, append(members[i], rank)
		}
	}
	for i, k := range like.keys {
		n := &nodes[min(i, maxGroups-1)]
		for _, rank := range awaited[k] {
			if p.state(rank) != nil && !slices.Contains(n.For, nodeOf[rank]) {
				n.For = append(n.For, nodeOf[rank])
			}
		}
	}
	for i := range nodes {
		slices.Sort(members[i])
		nodes[i].Ranks = ranks.Format(members[i])
	}
	return nodes
}

// awaited returns the ranks that a rank is known to wait for, in rising order.
func (p *Picture) awaited(s State) (peers []int) {
	for op := range s.ops() {
		switch {
		case op.Kind == Collective:
			peers = append(peers, p.absent(op)...)
		case op.Kind == Other:
			peers = append(peers, op.Peers...)
		case op.Peer != Any:
			peers = append(peers, op.Peer)
		}
	}
	slices.Sort(peers)
	return slices.Compact(peers)
}
