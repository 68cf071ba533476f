// Package mesh makes triangle meshes and distributes them.
package mesh

import (
	"bufio"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
)

// A Node is a vertex. Fixed nodes are held at zero.
type Node struct {
	X     [2]float64
	ID    int64
	Fixed bool
}

// A Tri lists three nodes.
type Tri [3]int32

// Mesh is a whole mesh, or a part with local numbering.
type Mesh struct {
	Nodes []Node
	Tris  []Tri
}

// LShape meshes the unit square without its upper right quarter.
func LShape(n int) *Mesh {
	m := &Mesh{}
	rng := rand.New(rand.NewPCG(1, 2))
	ids := map[[2]int]int32{}
	node := func(i, j int) int32 {
		if id, ok := ids[[2]int{i, j}]; ok {
			return id
		}
		nd := Node{ID: int64(len(m.Nodes))}
		nd.Fixed = i == 0 || j == 0 || i == n || j == n || (i >= n/2 && j >= n/2)
		for d, v := range [2]int{i, j} {
			nd.X[d] = float64(v) / float64(n)
			if !nd.Fixed {
				nd.X[d] += 0.3 * (rng.Float64() - 0.5) / float64(n)
			}
		}
		ids[[2]int{i, j}] = int32(nd.ID)
		m.Nodes = append(m.Nodes, nd)
		return int32(nd.ID)
	}
	for i := range n {
		for j := range n {
			if i >= n/2 && j >= n/2 {
				continue
			}
			a, b, c, d := node(i, j), node(i+1, j), node(i+1, j+1), node(i, j+1)
			if rng.IntN(2) == 0 {
				a, b, c, d = b, c, d, a
			}
			m.Tris = append(m.Tris, Tri{a, b, c}, Tri{a, c, d})
		}
	}
	return m
}

// Read parses "nodes triangles", then "x y fixed" for each node and "a b c" for each triangle.
func Read(path string) (*Mesh, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r := bufio.NewReader(f)
	var nodes, tris uint
	if _, err := fmt.Fscan(r, &nodes, &tris); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	m := &Mesh{}
	for i := range nodes {
		nd := Node{ID: int64(i)}
		if _, err := fmt.Fscan(r, &nd.X[0], &nd.X[1], &nd.Fixed); err != nil {
			return nil, fmt.Errorf("%s: node %d: %w", path, i, err)
		}
		m.Nodes = append(m.Nodes, nd)
	}
	for i := range tris {
		var t Tri
		if _, err := fmt.Fscan(r, &t[0], &t[1], &t[2]); err != nil {
			return nil, fmt.Errorf("%s: triangle %d: %w", path, i, err)
		}
		if slices.Min(t[:]) < 0 || int(slices.Max(t[:])) >= len(m.Nodes) {
			return nil, fmt.Errorf("%s: triangle %d: no such node", path, i)
		}
		m.Tris = append(m.Tris, t)
	}
	return m, nil
}

// bisect splits triangles into parts by recursive coordinate bisection.
func (m *Mesh) bisect(tris []Tri, parts, axis int) [][]Tri {
	if parts == 1 {
		return [][]Tri{tris}
	}
	centre := func(t Tri) float64 {
		return m.Nodes[t[0]].X[axis] + m.Nodes[t[1]].X[axis] + m.Nodes[t[2]].X[axis]
	}
	slices.SortStableFunc(tris, func(a, b Tri) int { return cmp.Compare(centre(a), centre(b)) })
	left := parts / 2
	cut := len(tris) * left / parts
	return append(m.bisect(tris[:cut], left, 1-axis), m.bisect(tris[cut:], parts-left, 1-axis)...)
}

// extract renumbers some triangles as a mesh of their own, with nodes in order of ID.
func (m *Mesh) extract(tris []Tri) *Mesh {
	var used []int32
	for _, t := range tris {
		used = append(used, t[:]...)
	}
	slices.Sort(used)
	used = slices.Compact(used)
	part := &Mesh{}
	for _, g := range used {
		part.Nodes = append(part.Nodes, m.Nodes[g])
	}
	for _, t := range tris {
		for v := range t {
			at, _ := slices.BinarySearch(used, t[v])
			t[v] = int32(at)
		}
		part.Tris = append(part.Tris, t)
	}
	return part
}
