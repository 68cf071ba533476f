//go:build !amd64 || race

package runs

// Overwrite is copy for some KiB of memory that does not overlap. The race detector would not see into assembly.
func Overwrite(dst, src []byte) int { return copy(dst, src) }
