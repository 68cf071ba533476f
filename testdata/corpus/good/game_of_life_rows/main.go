// Life on a grid of rows, with population counts and an early end when all are dead.
package main

import (
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type board struct {
	comm *mpi.Comm
	rows [][]bool
}

func (b *board) exchange() error {
	n, size, rank := len(b.rows), b.comm.Size(), b.comm.Rank()
	up, down := (rank+size-1)%size, (rank+1)%size
	if _, err := b.comm.Sendrecv(b.rows[1], up, 0, b.rows[n-1], down, 0); err != nil {
		return err
	}
	_, err := b.comm.Sendrecv(b.rows[n-2], down, 1, b.rows[0], up, 1)
	return err
}

func (b *board) step() (alive int) {
	next := make([][]bool, len(b.rows))
	for y := range next {
		next[y] = slices.Clone(b.rows[y])
	}
	for y := 1; y < len(b.rows)-1; y++ {
		w := len(b.rows[y])
		for x := range w {
			n := 0
			for d := range 9 {
				if d != 4 && b.rows[y-1+d/3][(x+w-1+d%3)%w] {
					n++
				}
			}
			if next[y][x] = n == 3 || n == 2 && b.rows[y][x]; next[y][x] {
				alive++
			}
		}
	}
	b.rows = next
	return alive
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		b := board{c, make([][]bool, 10)}
		for y := range b.rows {
			b.rows[y] = make([]bool, 16)
			for x := range b.rows[y] {
				b.rows[y][x] = rand.IntN(3) == 0
			}
		}
		for range 50 {
			if err := b.exchange(); err != nil {
				return err
			}
			alive := b.step()
			population, err := mpi.AllreduceValue(c, alive, mpi.Sum)
			if err != nil {
				return err
			}
			if population == 0 {
				break
			}
		}
		return c.Gather(slices.Concat(b.rows[1:9]...), new([]bool), 0)
	})
}
