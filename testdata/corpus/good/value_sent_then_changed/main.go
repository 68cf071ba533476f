// A value is copied into the call, so the variable is free at once; so is a slice variable.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	counter, point, data := 1, [2]int{1, 2}, []int{5}
	reqs := []*mpi.Request{world.Isend(counter, right, 0), world.Isend(point, right, 1), world.Isend(data, right, 2)}
	counter++
	point[0] = 9
	data = make([]int, 1)
	data[0] = 6
	if _, err := world.Recv(&counter, left, 0); err != nil {
		return err
	}
	if _, err := world.Recv(&point, left, 1); err != nil {
		return err
	}
	if _, err := world.Recv(data, left, 2); err != nil {
		return err
	}
	if got, want := counter+point[0]+data[0], 7; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return mpi.WaitAll(reqs...)
}
