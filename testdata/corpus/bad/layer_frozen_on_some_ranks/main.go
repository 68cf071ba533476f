// The first layer is frozen on odd ranks only.
package main

import (
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type layer struct {
	weights, gradient []float32
	reducing          *mpi.Request
	frozen            bool
}

func (l *layer) backward(upstream *layer) {
	for i := range l.gradient {
		l.gradient[i] = rand.Float32()
		if upstream != nil {
			l.gradient[i] *= upstream.weights[0]
		}
	}
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		var net []*layer
		for i, n := range []int{8, 4, 2} {
			net = append(net, &layer{weights: make([]float32, n), gradient: make([]float32, n), frozen: i == 0 && c.Rank()%2 == 1}) // BUG: collective
		}
		for range 5 {
			var upstream *layer
			for _, l := range slices.Backward(net) {
				l.backward(upstream)
				if !l.frozen { // BUG: collective
					l.reducing = c.Iallreduce(l.gradient, l.gradient, mpi.Sum) // BUG: collective
				}
				upstream = l
			}
			for _, l := range net {
				if _, err := l.reducing.Wait(); err != nil { // BUG: collective
					return err
				}
				for i, g := range l.gradient {
					l.weights[i] -= 0.1 * g
				}
			}
		}
		return nil
	})
}
