//go:build unix

// The mapping outlives the receive.
package main

import (
	"fmt"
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
	defer syscall.Munmap(page)
	req := world.Irecv(page, left, 0)
	if err := world.Send([]byte("hello"), right, 0); err != nil {
		return err
	}
	status, err := req.Wait()
	if err != nil {
		return err
	}
	if got, want := string(page[:status.Count]), "hello"; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
