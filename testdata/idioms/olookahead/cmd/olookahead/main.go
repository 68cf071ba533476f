// Command olookahead factors a matrix whose columns are dealt out cyclically.
package main

import (
	"errors"
	"flag"
	"fmt"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"

	"olookahead/internal/lu"
)

func main() {
	n := flag.Int("n", 9, "order")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		if *n < 1 {
			return errors.New("the order must be positive")
		}
		m := lu.New(world, *n, func(i, j int) float64 { return math.Cos(float64(i*j*j + 3*i + j*i*i)) })
		det, err := m.Determinant()
		if errors.Is(err, lu.ErrSingular) {
			det, err = 0, nil
		}
		if err != nil {
			return err
		}
		if err := world.Barrier(); err != nil {
			return err
		}
		if world.Rank() == 0 {
			fmt.Printf("determinant %.6f\n", det)
		}
		return nil
	})
}
