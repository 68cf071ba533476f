//go:build unix

// A mapping is removed while a receive may still write to it.
//
//corpus:unseen
package main

import (
	"syscall"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	page, err := syscall.Mmap(-1, 0, 4096, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return err
	}
	req := world.Irecv(page, left, 0) // BUG: inflight
	if err := world.Send([]byte("hello"), right, 0); err != nil {
		return err
	}
	if err := syscall.Munmap(page); err != nil { // BUG: inflight
		return err
	}
	_, err = req.Wait() // BUG: inflight
	return err
}
