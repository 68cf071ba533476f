//go:build cgo

// Memory from malloc is freed by a deferred call, after the Wait.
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
	defer C.free(p)
	out := unsafe.Slice((*float64)(p), 64)
	scratch := C.malloc(8)
	req := world.Isend(out, right, 0)
	C.free(scratch)
	if _, err := world.Recv(make([]float64, 64), left, 0); err != nil {
		return err
	}
	_, err := req.Wait()
	return err
}
