// Arrays count as their elements, halves of one slice don't overlap, and resizable buffers need no counts.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	points := make([][3]float64, size)
	if err := world.Allgather([]float64{1, 2, 3}, points); err != nil {
		return err
	}
	line := make([]float64, 8)
	if _, err := world.Sendrecv(line[:4], right, mpi.MaxTag, line[4:], left, mpi.AnyTag); err != nil {
		return err
	}
	var all []int
	if err := world.Allgatherv(make([]int, rank), &all, nil); err != nil {
		return err
	}
	if got, want := len(all), size*(size-1)/2; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	var mine [2]int
	if err := world.ReduceScatter(make([]int, 2*size), &mine, mpi.Sum); err != nil {
		return err
	}
	var source []int
	if rank == 0 {
		source = make([]int, 2*size)
	}
	return world.Scatter(source, mine[:], 0)
}
