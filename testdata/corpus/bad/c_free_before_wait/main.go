//go:build cgo

// Memory from malloc is freed while a send still reads it.
//
//corpus:unseen
package main

// #include <stdlib.h>
import "C"

import (
	"unsafe"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	p := C.calloc(64, 8)
	out := unsafe.Slice((*float64)(p), 64)
	req := world.Isend(out, right, 0) // BUG: inflight
	C.free(p)                         // BUG: inflight
	if _, err := world.Recv(make([]float64, 64), left, 0); err != nil {
		return err
	}
	_, err := req.Wait() // BUG: inflight
	return err
}
