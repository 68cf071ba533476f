package stall

import (
	"iter"
	"maps"
	"slices"
)

// groups collects values by key, and keeps the keys in order of first appearance.
type groups[K comparable, V any] struct {
	keys   []K
	values map[K][]V
}

func (g *groups[K, V]) add(key K, value V) {
	if g.values == nil {
		g.values = map[K][]V{}
	}
	if _, ok := g.values[key]; !ok {
		g.keys = append(g.keys, key)
	}
	g.values[key] = append(g.values[key], value)
}

func (g *groups[K, V]) all() iter.Seq2[K, []V] {
	return func(yield func(K, []V) bool) {
		for _, key := range g.keys {
			if !yield(key, g.values[key]) {
				return
			}
		}
	}
}

// distinct returns the values that field takes over the items, in rising order.
func distinct[T any](items []T, field func(T) int) []int {
	set := map[int]bool{}
	for _, item := range items {
		set[field(item)] = true
	}
	return slices.Sorted(maps.Keys(set))
}
