package mpi_test

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Each rank has a strip of a grid that wraps round, with a ghost column on either side.
func ExampleExchange() {
	mpi.Main(func(world *mpi.Comm) error {
		const rows, columns = 2, 5
		grid := []int{
			0, 1, 2, 3, 0,
			0, 4, 5, 6, 0,
		}
		column := func(i int) *mpi.View[int] { return mpi.Strided(grid[i:], rows, 1, columns) }
		left, right := (world.Rank()+world.Size()-1)%world.Size(), (world.Rank()+1)%world.Size()
		const leftwards, rightwards = 0, 1
		halo, err := mpi.NewExchange(world,
			mpi.SendTo(column(1), left, leftwards), mpi.RecvFrom(column(4), right, leftwards),
			mpi.SendTo(column(3), right, rightwards), mpi.RecvFrom(column(0), left, rightwards))
		if err != nil {
			return err
		}
		defer halo.Free()
		err = halo.Run()
		fmt.Println(grid[:columns], grid[columns:])
		return err
	})
	// Output: [3 1 2 3 1] [6 4 5 6 4]
}
