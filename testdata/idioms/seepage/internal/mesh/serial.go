// Package mesh generates a triangulation, partitions it and deals it out.
package mesh

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

type Vertex struct {
	X, Y    float64
	Natural int  // the number before partitioning
	River   bool // it leaks into the river
}

type Triangle struct {
	V [3]int
	K float64 // conductivity
}

type serial struct {
	verts []Vertex
	tris  []Triangle
}

// generate makes a jittered mesh of the unit square with some lenses of clay.
func generate(n, lenses int) *serial {
	rng := rand.New(rand.NewPCG(7, 11))
	m, h := &serial{}, 1/float64(n)
	for i := range n + 1 {
		for j := range n + 1 {
			x, y := float64(i)+0.4*(rng.Float64()-0.5), float64(j)+0.4*(rng.Float64()-0.5)
			m.verts = append(m.verts, Vertex{x * h, y * h, len(m.verts), i == 0})
		}
	}
	for i := range n {
		for j := range n {
			a := i*(n+1) + j
			b, c, d := a+n+1, a+n+2, a+1
			if rng.IntN(2) == 0 {
				a, b, c, d = b, c, d, a
			}
			m.tris = append(m.tris, Triangle{[3]int{a, b, c}, 1}, Triangle{[3]int{a, c, d}, 1})
		}
	}
	for range lenses {
		x, y := rng.Float64(), rng.Float64()
		for k, t := range m.tris {
			if v := m.verts[t.V[0]]; math.Hypot(v.X-x, 2*(v.Y-y)) < 0.2 {
				m.tris[k].K = 0.02
			}
		}
	}
	return m
}

// A partitioner gives each vertex a part. No part is empty.
type partitioner func(m *serial, parts int) []int

var partitioners = map[string]partitioner{"grow": grow, "strips": strips}

// grow floods the graph from random seeds, which gives parts of uneven size.
func grow(m *serial, parts int) []int {
	adjacent := make([][]int, len(m.verts))
	for _, t := range m.tris {
		for _, v := range t.V {
			adjacent[v] = append(adjacent[v], t.V[:]...)
		}
	}
	part := slices.Repeat([]int{-1}, len(m.verts))
	queue := rand.New(rand.NewPCG(3, 5)).Perm(len(m.verts))[:parts]
	for p, v := range queue {
		part[v] = p
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, w := range adjacent[queue[0]] {
			if part[w] < 0 {
				part[w] = part[queue[0]]
				queue = append(queue, w)
			}
		}
	}
	return part
}

func strips(m *serial, parts int) []int {
	order := slices.SortedFunc(slices.Values(m.verts), func(a, b Vertex) int { return cmp.Compare(a.X+a.Y, b.X+b.Y) })
	part := make([]int, len(order))
	for k, v := range order {
		part[v.Natural] = k * parts / len(order)
	}
	return part
}

// renumber sorts the vertices by part. A triangle goes to the lowest part that it touches.
func (m *serial) renumber(part []int, parts int) (counts []int, tris [][]Triangle) {
	slices.SortStableFunc(m.verts, func(a, b Vertex) int { return part[a.Natural] - part[b.Natural] })
	counts, tris = make([]int, parts), make([][]Triangle, parts)
	number := make([]int, len(m.verts))
	for k, v := range m.verts {
		number[v.Natural] = k
		counts[part[v.Natural]]++
	}
	for _, t := range m.tris {
		p := min(part[t.V[0]], part[t.V[1]], part[t.V[2]])
		for c, v := range t.V {
			t.V[c] = number[v]
		}
		tris[p] = append(tris[p], t)
	}
	return counts, tris
}
