//go:build !amd64 || race

package op

// vectorize leaves the portable kernels in place, which the race detector can
// see into.
func vectorize() {}
