//go:build !amd64 && !arm64

package shm

import "unsafe"

func prefetch(unsafe.Pointer, int) {}

func preread(_, _ unsafe.Pointer) {}
