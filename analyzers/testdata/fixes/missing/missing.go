package main

import (
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	switch os.Getenv("MODE") {
	case "last":
		mpi.Main(func(world *mpi.Comm) error { return last(world) })
	case "ring":
		mpi.Main(ring)
	case "list":
		mpi.Main(list)
	default:
		mpi.Main(cancel)
	}
}

func last(world *mpi.Comm) error {
	row := mpi.Alloc[int](4)
	switch world.Rank() {
	case 0:
		world.Isend(row, 1, 0) // want `^request`
	case 1:
		if _, err := world.Recv(row, 0, 0); err != nil {
			return err
		}
	}
	mpi.Free(row)
	return nil
}

func ring(world *mpi.Comm) error {
	out, in := []int{1}, []int{0}
	_ = world.Isend(out, (world.Rank()+1)%world.Size(), 0) // want `^request`
	if _, err := world.Recv(in, mpi.AnySource, 0); err != nil {
		return err
	}
	out[0] += in[0]
	fmt.Println(out)
	return nil
}

func list(world *mpi.Comm) error {
	var reqs []*mpi.Request
	all := make([]int, world.Size())
	for peer := range world.Size() {
		reqs = append(reqs, world.Irecv(&all[peer], peer, 0)) // want `^request`
	}
	for peer := range world.Size() {
		if err := world.Send(peer, peer, 0); err != nil {
			return err
		}
	}
	fmt.Println(all)
	return nil
}

func cancel(world *mpi.Comm) error {
	var stop bool
	req := world.Irecv(&stop, mpi.AnySource, 0) // want `^request`
	req.Cancel()
	return world.Barrier()
}
