// Package ident makes the identities by which replay tells values, calls and findings apart.
package ident

// Mix returns the identity of a pair.
func Mix(a, b uint64) uint64 {
	h := (a ^ 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>29 + b) * 0x94d049bb133111eb
	return h ^ h>>32
}

// Text is FNV-1a: findings must not vary from run to run, so it has no seed.
func Text(s string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}
