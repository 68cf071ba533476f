package startup

import (
	"fmt"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// tablesPhase is heavy local work of fixed size: it tabulates a potential and factors a matrix.
func tablesPhase(world *mpi.Comm, deck runDeck) error {
	const points, order = 20000, 60
	potential := make([]float64, points)
	for i := range potential {
		r := 0.8 + 2*float64(i)/points
		potential[i] = 4 * (math.Pow(r, -12) - math.Pow(r, -6))
	}
	var a [order][order]float64
	for i := range order {
		for j := range order {
			a[i][j] = potential[(i*order+j+world.Rank())%points] / 1e3
		}
		a[i][i] += order
	}
	logDeterminant := 0.0
	for k := range order {
		for i := k + 1; i < order; i++ {
			a[i][k] /= a[k][k]
			for j := k + 1; j < order; j++ {
				a[i][j] -= a[i][k] * a[k][j]
			}
		}
		logDeterminant += math.Log(a[k][k])
	}
	root := logDeterminant
	for math.Abs(root*root-logDeterminant) > max(deck.Tolerance, 1e-9) {
		root = (root + logDeterminant/root) / 2
	}
	var sum float64
	if err := world.Allreduce(&root, &sum, mpi.Sum); err != nil {
		return err
	}
	if math.IsNaN(sum) {
		return fmt.Errorf("the tables of %d points are singular", points)
	}
	return nil
}
