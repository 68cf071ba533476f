// The interior is computed while the columns at the edges are in flight.
package main

import (
	"errors"
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var width = flag.Int("width", 40, "columns of each rank")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	const rows = 30
	if *width < 4 {
		return errors.New("-width is too small")
	}
	columns := *width + 2
	u, next := make([]float64, rows*columns), make([]float64, rows*columns)
	column := func(j int) *mpi.View[float64] { return mpi.Strided(u[j:], rows, 1, columns) }
	halo, err := mpi.NewExchange(world,
		mpi.SendTo(column(1), left, 0),
		mpi.RecvFrom(column(columns-1), right, 0),
		mpi.SendTo(column(columns-2), right, 1),
		mpi.RecvFrom(column(0), left, 1))
	if err != nil {
		return err
	}
	defer halo.Free()
	relax := func(from, to int) {
		for i := range rows {
			for j := from; j < to; j++ {
				next[i*columns+j] = (u[i*columns+j-1] + u[i*columns+j+1]) / 2
			}
		}
	}
	for range 100 {
		req := halo.Start()
		relax(2, columns-2)
		if _, err := req.Wait(); err != nil {
			return err
		}
		relax(1, 2)
		relax(columns-2, columns-1)
		copy(u, next)
	}
	return world.Barrier()
}
