// Package mesh makes a triangulation and hands out its parts.
package mesh

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"drumhead/internal/deck"
)

type Node struct {
	ID      int
	X, Y    float64
	Clamped bool
}

type Triangle struct {
	Corner  [3]Node
	Density float64
}

func (t Triangle) Centre() (x, y float64) {
	for _, n := range t.Corner {
		x, y = x+n.X/3, y+n.Y/3
	}
	return x, y
}

func generate(g deck.Geometry) []Triangle {
	n, h := g.Divisions, g.Size/float64(g.Divisions)
	solid := func(i, j int) bool {
		return i >= 0 && j >= 0 && i < n && j < n && !(g.Shape == deck.Ell && i >= n/2 && j >= n/2)
	}
	node := func(i, j int) Node {
		inner := solid(i, j) && solid(i-1, j) && solid(i, j-1) && solid(i-1, j-1)
		return Node{j*(n+1) + i, float64(i) * h, float64(j) * h, !inner}
	}
	var tris []Triangle
	for j := range n {
		for i := range n {
			if solid(i, j) {
				a, b, c, d := node(i, j), node(i+1, j), node(i+1, j+1), node(i, j+1)
				tris = append(tris, Triangle{[3]Node{a, b, c}, g.Density}, Triangle{[3]Node{a, c, d}, g.Density})
			}
		}
	}
	for k := range tris {
		x, y := tris[k].Centre()
		for _, p := range g.Patches {
			if math.Hypot(x-p.X, y-p.Y) < p.Radius {
				tris[k].Density = p.Density
			}
		}
	}
	return tris
}

// bisect orders the triangles by part, and returns the parts' sizes.
func bisect(tris []Triangle, parts int, alongX bool) []int {
	if parts == 1 {
		return []int{len(tris)}
	}
	slices.SortStableFunc(tris, func(a, b Triangle) int {
		ax, ay := a.Centre()
		bx, by := b.Centre()
		if alongX {
			return cmp.Compare(ax, bx)
		}
		return cmp.Compare(ay, by)
	})
	cut := len(tris) * (parts / 2) / parts
	return append(bisect(tris[:cut], parts/2, !alongX), bisect(tris[cut:], parts-parts/2, !alongX)...)
}

// Part is one rank's triangles, and the free nodes that they touch.
type Part struct {
	Triangles []Triangle
	Nodes     []Node      // in order of ID
	Local     map[int]int // from ID to index in Nodes
}

// Distribute is collective. It uses the master's geometry.
func Distribute(c *mpi.Comm, g deck.Geometry) (*Part, error) {
	var all []Triangle
	var counts []int
	if c.Rank() == deck.Master {
		all = generate(g)
		counts = bisect(all, c.Size(), true)
	}
	var n int
	if err := c.Scatter(counts, &n, deck.Master); err != nil {
		return nil, fmt.Errorf("part sizes: %w", err)
	}
	p := &Part{Triangles: make([]Triangle, n), Local: map[int]int{}}
	if err := c.Scatterv(all, counts, p.Triangles, deck.Master); err != nil {
		return nil, fmt.Errorf("triangles: %w", err)
	}
	for _, t := range p.Triangles {
		for _, node := range t.Corner {
			if !node.Clamped {
				p.Nodes = append(p.Nodes, node)
			}
		}
	}
	slices.SortFunc(p.Nodes, func(a, b Node) int { return a.ID - b.ID })
	p.Nodes = slices.Compact(p.Nodes)
	for i, node := range p.Nodes {
		p.Local[node.ID] = i
	}
	return p, nil
}
