// All ranks hold all patterns, but each stops on the error of the one that a shuffle has dealt it.
package main

import (
	"math/rand"

	"github.com/mpivet/mpivet/runtime/mpi"
)

//corpus:unseen
func main() {
	mpi.Main(func(c *mpi.Comm) error {
		r := rand.New(rand.NewSource(1))
		var patterns [][]float64
		for range 2 * c.Size() {
			p := make([]float64, 8)
			for _, i := range r.Perm(8)[:2] {
				p[i] = r.NormFloat64()
			}
			patterns = append(patterns, p)
		}
		for range 3 {
			mine := patterns[r.Perm(len(patterns))[c.Rank()]]
			if mine[0]*mine[0]+mine[1]*mine[1] > 4 { // BUG: collective
				break
			}
			if err := c.Barrier(); err != nil { // BUG: collective
				return err
			}
		}
		return c.Agree(nil) // BUG: collective
	})
}
