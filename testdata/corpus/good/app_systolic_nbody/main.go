// Blocks of bodies circle the ranks while each rank computes on the block that it holds.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type body struct{ X, Mass float64 }

func attract(forces []float64, mine, others []body) {
	for i, a := range mine {
		for _, b := range others {
			if d := b.X - a.X; d != 0 {
				forces[i] += a.Mass * b.Mass / (d * math.Abs(d))
			}
		}
	}
}

func allForces(world *mpi.Comm, mine []body) ([]float64, error) {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	forces := make([]float64, len(mine))
	current, incoming := slices.Clone(mine), []body(nil)
	for hop := range size {
		var reqs []*mpi.Request
		last := hop == size-1
		if !last {
			reqs = append(reqs, world.Isend(current, right, hop), world.Irecv(&incoming, left, hop))
		}
		attract(forces, mine, current)
		if last {
			break
		}
		if err := mpi.WaitAll(reqs...); err != nil {
			return nil, err
		}
		current, incoming = incoming, current
	}
	return forces, nil
}

func deal(c *mpi.Comm, n int) ([]body, error) {
	var all []body
	var counts []int
	if c.Rank() == 0 {
		counts = make([]int, c.Size())
		for i := range n {
			all = append(all, body{float64(i), 1 + rand.Float64()})
			counts[i*c.Size()/n]++
		}
	}
	var count int
	if err := c.Scatter(counts, &count, 0); err != nil {
		return nil, err
	}
	mine := make([]body, count)
	return mine, c.Scatterv(all, counts, mine, 0)
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	mine, err := deal(world, 7)
	if err != nil {
		return err
	}
	forces, err := allForces(world, mine)
	if err != nil {
		return err
	}
	net := 0.0
	for _, f := range forces {
		net += f
	}
	if err := world.Allreduce(&net, &net, mpi.Sum); err != nil {
		return err
	}
	if math.Abs(net) > 1e-9 {
		return fmt.Errorf("the net force is %v", net)
	}
	return nil
}
