//go:build !amd64

package shm

func (*ring) copyLong(memory, payload []byte) { copy(memory, payload) }
