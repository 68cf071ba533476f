// The sides of a grid are read from a file and checked with min before a halo exchange.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const up, down = 1, 2

func readSides(path string) (nx, ny, nz int, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return 0, 0, 0, err
	}
	if _, err := fmt.Sscan(string(data), &nx, &ny, &nz); err != nil {
		return 0, 0, 0, err
	}
	if min(nx, ny, nz) < 12 {
		return 0, 0, 0, errors.New("each side needs 12 cells")
	}
	return nx, ny, nz, nil
}

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	nx, ny, nz, err := readSides("grid.txt")
	if err := c.Agree(err); err != nil {
		return err
	}
	above, below := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
	face, ghost := make([]float64, nx*ny), make([]float64, nx*ny)
	if _, err := c.Sendrecv(face, above, up, ghost, below, up); err != nil {
		return err
	}
	if _, err := c.Sendrecv(face, below, down, ghost, above, down); err != nil {
		return err
	}
	fmt.Println(nz, "planes")
	return nil
}
