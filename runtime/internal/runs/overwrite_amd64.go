//go:build !race

package runs

import "golang.org/x/sys/cpu"

// Overwrite is copy for some KiB of memory that does not overlap. The string instruction replaces
// whole cache lines without fetching them, but Go's copy uses it only on Intel's processors.
func Overwrite(dst, src []byte) int {
	n := min(len(dst), len(src))
	if n == 0 || !cpu.X86.HasERMS {
		return copy(dst, src)
	}
	moveString(&dst[0], &src[0], n)
	return n
}

//go:noescape
func moveString(dst, src *byte, n int)
