// Command tagplate relaxes the deflection of a loaded membrane.
package main

import (
	"fmt"
	"log"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"

	"tagplate/internal/conf"
)

type settings struct {
	Tile struct {
		Rows int `env:"ROWS" default:"6"`
		Cols int `env:"COLS" default:"8"`
	} `env:"TILE"`
	Sweeps int     `env:"SWEEPS" default:"80"`
	Check  int     `env:"CHECK" default:"8"`
	Tol    float64 `env:"TOL" default:"1e-4"`
	Wrap   bool    `env:"WRAP" default:"true"`
}

func main() {
	var s settings
	if err := conf.Fill("PLATE_", &s); err != nil {
		log.Fatal(err)
	}
	if min(s.Tile.Rows, s.Tile.Cols, s.Check) < 1 {
		log.Fatal("tile sizes and PLATE_CHECK must be positive")
	}
	mpi.Main(func(world *mpi.Comm) error {
		dims, err := mpi.Dims(world.Size(), 0, 0)
		if err != nil {
			return err
		}
		grid, err := world.Cart(dims, []bool{false, s.Wrap})
		if err != nil {
			return err
		}
		defer grid.Free()
		return relax(grid, &s)
	})
}

func halo(g *mpi.Cart, u []float64, ny, nx int) error {
	w := nx + 2
	north, south, err := g.Shift(0, 1)
	if err != nil {
		return err
	}
	west, east, err := g.Shift(1, 1)
	if err != nil {
		return err
	}
	row := func(j int) []float64 { return u[j*w+1 : j*w+1+nx] }
	col := func(i int) *mpi.View[float64] { return mpi.Strided(u[w+i:], ny, 1, w) }
	if _, err := g.Sendrecv(row(ny), south, 0, row(0), north, 0); err != nil {
		return err
	}
	if _, err := g.Sendrecv(row(1), north, 1, row(ny+1), south, 1); err != nil {
		return err
	}
	if _, err := g.Sendrecv(col(nx), east, 2, col(0), west, 2); err != nil {
		return err
	}
	_, err = g.Sendrecv(col(1), west, 3, col(nx+1), east, 3)
	return err
}

func relax(g *mpi.Cart, s *settings) error {
	ny, nx := s.Tile.Rows, s.Tile.Cols
	w := nx + 2
	u, v := make([]float64, (ny+2)*w), make([]float64, (ny+2)*w)
	for sweep := 1; sweep <= s.Sweeps; sweep++ {
		if err := halo(g, u, ny, nx); err != nil {
			return err
		}
		change := 0.0
		for j := 1; j <= ny; j++ {
			for k := j*w + 1; k <= j*w+nx; k++ {
				v[k] = (u[k-1] + u[k+1] + u[k-w] + u[k+w] + 0.01) / 4
				change = max(change, math.Abs(v[k]-u[k]))
			}
		}
		u, v = v, u
		if sweep%s.Check == 0 {
			if err := g.Allreduce(mpi.InPlace, &change, mpi.Max); err != nil {
				return err
			}
			if g.Rank() == 0 {
				fmt.Printf("sweep %d change %.2e\n", sweep, change)
			}
			if change < s.Tol {
				break
			}
		}
	}
	return nil
}
