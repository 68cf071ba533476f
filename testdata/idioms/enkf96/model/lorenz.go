// Package model is Lorenz-96 on a ring of subdomains.
package model

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const forcing, dt = 8.0, 0.025

// Lorenz is the variables Off to Off+N of Dim.
type Lorenz struct {
	Dim, Off, N int
	comm        *mpi.Comm
}

// New cuts the ring.
func New(c *mpi.Comm, dim int) (*Lorenz, error) {
	if dim < max(4, 2*c.Size()) {
		return nil, fmt.Errorf("%d variables are too few for %d subdomains", dim, c.Size())
	}
	off := dim * c.Rank() / c.Size()
	return &Lorenz{dim, off, dim*(c.Rank()+1)/c.Size() - off, c}, nil
}

// tendency takes x with two ghosts on the left and one on the right.
func (m *Lorenz) tendency(x, dx []float64) error {
	n, np := m.N, m.comm.Size()
	left, right := (m.comm.Rank()+np-1)%np, (m.comm.Rank()+1)%np
	if _, err := m.comm.Sendrecv(x[n:n+2], right, 1, x[:2], left, 1); err != nil {
		return err
	}
	if _, err := m.comm.Sendrecv(x[2], left, 2, &x[n+2], right, 2); err != nil {
		return err
	}
	for i := range dx {
		dx[i] = (x[i+3]-x[i])*x[i+1] - x[i+2] + forcing
	}
	return nil
}

// Advance does Runge-Kutta steps. It is collective over the task.
func (m *Lorenz) Advance(x []float64, steps int) error {
	work, k := make([]float64, m.N+3), make([]float64, m.N)
	for range steps {
		start := slices.Clone(x)
		for s, c := range [4]float64{0, 0.5, 0.5, 1} {
			for i := range k {
				work[i+2] = start[i] + c*dt*k[i]
			}
			if err := m.tendency(work, k); err != nil {
				return err
			}
			for i := range k {
				x[i] += dt * k[i] * [4]float64{1, 2, 2, 1}[s] / 6
			}
		}
	}
	return nil
}
