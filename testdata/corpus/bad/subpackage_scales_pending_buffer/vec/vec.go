// Package vec has local vector operations.
package vec

// Scale multiplies v by k.
func Scale[T ~float32 | ~float64](v []T, k T) {
	for i := range v {
		v[i] *= k // BUG: inflight
	}
}
