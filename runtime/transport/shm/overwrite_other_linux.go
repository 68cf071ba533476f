//go:build !amd64

package shm

func overwrite(memory, payload []byte) { copy(memory, payload) }
