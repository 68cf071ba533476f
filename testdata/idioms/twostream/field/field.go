// Package field solves Gauss's law on a periodic line.
package field

import (
	"github.com/mpivet/mpivet/runtime/mpi"

	"twostream/decomp"
)

// Solve takes the charge on this rank's nodes plus one guard node, and returns
// the field on the same nodes. A uniform background makes the line neutral. Collective.
func Solve(l *decomp.Line, rho []float64, cells int) ([]float64, error) {
	n := l.Len()
	var spill float64
	if err := l.Shift(1, rho[n], &spill); err != nil {
		return nil, err
	}
	rho[0] += spill
	var mine, left float64
	for _, q := range rho[:n] {
		mine += q
	}
	if err := l.Comm.Exscan(mine, &left, mpi.Sum); err != nil {
		return nil, err
	}
	total, err := mpi.AllreduceValue(l.Comm, mine, mpi.Sum)
	if err != nil {
		return nil, err
	}
	background := total / float64(cells)
	left -= background * float64(l.Lo())
	e := make([]float64, n+1)
	mean := 0.0
	for i, q := range rho[:n] {
		e[i] = left + (q-background)/2
		left += q - background
		mean += e[i] / float64(cells)
	}
	if err := l.Comm.Allreduce(&mean, &mean, mpi.Sum); err != nil {
		return nil, err
	}
	for i := range n {
		e[i] -= mean
	}
	return e, l.Shift(-1, e[:1], e[n:])
}
