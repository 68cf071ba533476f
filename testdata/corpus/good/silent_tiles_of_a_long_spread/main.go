// The root works out from a long list which tiles hold a receiver, and each tile knows that of itself.
package main

import (
	"math/rand"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type tile struct{ from, to float64 }

func tileOf(rank, size int) tile {
	return tile{float64(rank) / float64(size), float64(rank+1) / float64(size)}
}

func (t tile) contains(x float64) bool { return t.from <= x && x < t.to }

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	spread := make([]float64, 12)
	for i := range spread {
		spread[i] = rand.Float64()
	}
	if err := world.Bcast(spread, 0); err != nil {
		return err
	}
	var channels []float64
	for _, x := range spread {
		if tileOf(world.Rank(), world.Size()).contains(x) {
			channels = append(channels, x)
		}
	}
	for range 3 {
		if err := world.Barrier(); err != nil {
			return err
		}
		if err := collect(world, spread, channels); err != nil {
			return err
		}
	}
	return nil
}

func collect(world *mpi.Comm, spread, channels []float64) error {
	if world.Rank() != 0 {
		if len(channels) == 0 {
			return nil
		}
		return world.Send(channels, 0, 0)
	}
	for rank := 1; rank < world.Size(); rank++ {
		if !slices.ContainsFunc(spread, tileOf(rank, world.Size()).contains) {
			continue
		}
		var traces []float64
		if _, err := world.Recv(&traces, rank, 0); err != nil {
			return err
		}
	}
	return nil
}
