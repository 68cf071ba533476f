// The first layer's reduction is not waited for.
package main

import (
	"math/rand/v2"
	"os"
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
			net = append(net, &layer{weights: make([]float32, n), gradient: make([]float32, n), frozen: i == 0 && len(os.Args) > 1})
		}
		for range 5 {
			var upstream *layer
			for _, l := range slices.Backward(net) {
				l.backward(upstream) // BUG: request
				if !l.frozen {
					l.reducing = c.Iallreduce(l.gradient, l.gradient, mpi.Sum) // BUG: request
				}
				upstream = l
			}
			for _, l := range net[1:] { // BUG: request
				if _, err := l.reducing.Wait(); err != nil {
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
