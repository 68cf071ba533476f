// A generic task farm keeps one receive open for each worker and hands out tasks as results come in.
package main

import (
	"fmt"
	"os"

	"cases/good/app_task_farm/farm"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type tile struct{ Row, Width int }

func escapeCounts(t tile) (total int64) {
	for col := range t.Width {
		c := complex(3*float64(col)/float64(t.Width)-2, float64(t.Row)/16)
		for z, i := c, 0; i < 50 && real(z)*real(z)+imag(z)*imag(z) < 4; i++ {
			z = z*z + c
			total++
		}
	}
	return total
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var tiles []tile
	if world.Rank() == 0 {
		for row := range 3 + os.Getpid()%11 {
			tiles = append(tiles, tile{row, 32})
		}
	}
	for range 2 {
		results, err := farm.Map(world, tiles, escapeCounts)
		if err != nil {
			return err
		}
		for i, t := range tiles {
			if got, want := results[i], escapeCounts(t); got != want {
				return fmt.Errorf("got %v, want %v", got, want)
			}
		}
	}
	return world.BarrierTag("done")
}
