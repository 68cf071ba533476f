//corpus:unseen

// A vector whose first local entry is small is skipped.
package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type space struct{ *mpi.Comm }

func (s space) dot(a, b []float64) float64 {
	var local, global float64
	for i := range a {
		local += a[i] * b[i]
	}
	if err := s.Allreduce(local, &global, mpi.Sum); err != nil { // BUG: collective
		panic(err)
	}
	return global
}

func (s space) norm(a []float64) float64 { return math.Sqrt(s.dot(a, a)) } // BUG: collective

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		s, r := space{c}, make([]float64, 4+c.Rank())
		for i := range r {
			r[i] = rand.Float64()
		}
	restarts:
		for restart := 0; restart < 3 && s.norm(r) > 1e-8; restart++ { // BUG: collective
			basis := [][]float64{slices.Clone(r)}
			for j := 0; j < 4; j++ {
				w := slices.Clone(basis[j])
				for i := range w {
					w[i] *= float64(i + 2)
				}
				for _, q := range basis { // BUG: collective
					if math.Abs(q[0]) < 0.1 { // BUG: collective
						continue // BUG: collective
					}
					h := s.dot(w, q) / s.dot(q, q) // BUG: collective
					for i := range w {
						w[i] -= h * q[i]
					}
				}
				switch length := s.norm(w); { // BUG: collective
				case math.IsNaN(length):
					return errors.New("breakdown")
				case length < 1e-12:
					continue restarts
				}
				basis = append(basis, w)
			}
			if residual := s.norm(r); c.Rank() == 0 {
				fmt.Println(restart, residual)
			}
		}
		return nil
	})
}
