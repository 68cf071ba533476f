// The owner is the column's number, which soon exceeds the size.
package main

import (
	"flag"
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var order = flag.Int("order", 9, "order of the matrix")

type columns struct {
	comm *mpi.Comm
	n    int
	data map[int][]float64
}

func (a *columns) owner(j int) int { return j } // BUG: argument

func (a *columns) factor() error {
	l := make([]float64, a.n)
	for k := range a.n {
		pivot := k
		col, mine := a.data[k]
		if mine {
			for i := k + 1; i < a.n; i++ {
				if math.Abs(col[i]) > math.Abs(col[pivot]) {
					pivot = i
				}
			}
			if col[pivot] == 0 {
				pivot = -1
			}
		}
		if err := a.comm.Bcast(&pivot, a.owner(k)); err != nil { // BUG: argument
			return err
		}
		if pivot < 0 {
			return nil
		}
		for _, c := range a.data {
			c[k], c[pivot] = c[pivot], c[k]
		}
		if mine {
			for i := k + 1; i < a.n; i++ {
				col[i] /= col[k]
			}
			copy(l, col)
		}
		if err := a.comm.Bcast(l[k+1:], a.owner(k)); err != nil { // BUG: argument
			return err
		}
		for j, c := range a.data {
			for i := k + 1; j > k && i < a.n; i++ {
				c[i] -= l[i] * c[k]
			}
		}
	}
	return nil
}

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		a := &columns{c, *order, map[int][]float64{}}
		for j := c.Rank(); j < a.n; j += c.Size() {
			a.data[j] = make([]float64, a.n)
			for i := range a.n {
				a.data[j][i] = rand.Float64()
			}
		}
		return a.factor() // BUG: argument
	})
}
