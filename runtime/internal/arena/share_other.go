//go:build !linux

package arena

// Segments lie in no file here, so only their own process can reach them.

func inode(int) uint64         { return 0 }
func mapForeign(Handle) []byte { return nil }
