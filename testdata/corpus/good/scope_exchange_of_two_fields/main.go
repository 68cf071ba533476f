// Typed transfers pair up by field, in any order.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

//go:generate go tool mpigen

//mpi:scope Ring
type ring struct {
	Edge []float64 `mpi:"message,keyed"`
	Load int       `mpi:"message"`
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	r, err := NewRing(world)
	if err != nil {
		return err
	}
	u, load, theirs := make([]float64, 16), rank, 0
	column := func(j int) *mpi.View[float64] { return mpi.Strided(u[j:], 4, 1, 4) }
	x, err := r.NewExchange(
		r.SendToEdgeView(column(1), right, 0),
		r.SendToLoad(&load, right),
		r.RecvFromLoad(&theirs, left),
		r.RecvFromEdgeView(column(0), left, 0))
	if err != nil {
		return err
	}
	defer x.Free()
	req := x.Start()
	u[6] = u[5]
	if _, err := req.Wait(); err != nil {
		return err
	}
	if theirs != left {
		return fmt.Errorf("got %d", theirs)
	}
	req = r.IrecvEdgeView(column(3), right, 1)
	u[10]++
	if err := r.SendEdgeView(column(2), left, 1); err != nil {
		return err
	}
	return mpi.WaitAll(req)
}
