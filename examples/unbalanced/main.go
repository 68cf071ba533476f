// Unbalanced counts the points of the Mandelbrot set in a zoom of several frames, and is slower
// than it need be: each rank takes one band of rows, and the bands differ in cost.
// docs/profiling.md finds that out. With -deal, the rows are dealt out in turn.
//
//	mpigo -n 4 -profile ./examples/unbalanced
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var deal = flag.Bool("deal", false, "deal the rows out in turn")

const side, frames, maxSteps = 480, 8, 400

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	inside := 0
	for frame := range frames {
		counts := make([]int, side)
		for row := range side {
			owner := row * size / side
			if *deal {
				owner = row % size
			}
			if owner == rank {
				counts[row] = countRow(frame, row)
			}
		}
		if err := world.Allreduce(counts, counts, mpi.Sum); err != nil {
			return err
		}
		for _, n := range counts {
			inside += n
		}
	}
	if rank == 0 {
		fmt.Println(inside, "points are inside")
	}
	return nil
}

// countRow returns how many points of a row lie in the set. The real axis, where most do, is the first row.
func countRow(frame, row int) (inside int) {
	scale := (2.4 - 0.05*float64(frame)) / side
	for column := range side {
		c := complex(scale*float64(column)-1.6, scale*float64(row))
		z, steps := c, 0
		for ; steps < maxSteps && real(z)*real(z)+imag(z)*imag(z) <= 4; steps++ {
			z = z*z + c
		}
		if steps == maxSteps {
			inside++
		}
	}
	return inside
}
