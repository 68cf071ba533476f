// Package objective evaluates a loss whose data is spread over the ranks.
package objective

import (
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type command uint8

const (
	stop command = iota
	value
	gradient
)

// A Loss is called on its root, and served on the other ranks.
type Loss struct {
	c         *mpi.Comm
	root, dim int
	rows      [][]float64
}

// New draws this rank's examples, each multiplied by its label.
func New(c *mpi.Comm, root, dim, n int) *Loss {
	l := &Loss{c: c, root: root, dim: dim}
	rng := rand.New(rand.NewPCG(6, uint64(c.Rank())))
	for range n {
		r := make([]float64, dim)
		for j := range r {
			r[j] = rng.NormFloat64() + 0.3
		}
		l.rows = append(l.rows, r)
	}
	return l
}

func (l *Loss) local(x []float64) (f float64, g []float64) {
	g = make([]float64, len(x))
	for _, r := range l.rows {
		var z float64
		for j := range r {
			z += r[j] * x[j]
		}
		f += math.Log1p(math.Exp(-z))
		for j := range r {
			g[j] -= r[j] / (1 + math.Exp(z))
		}
	}
	return f, g
}

func (l *Loss) announce(cmd command, x []float64) error {
	if err := l.c.Bcast(&cmd, l.c.Rank()); err != nil {
		return err
	}
	if cmd == stop {
		return nil
	}
	return l.c.Bcast(x, l.c.Rank())
}

// Value returns the loss.
func (l *Loss) Value(x []float64) (float64, error) {
	if err := l.announce(value, x); err != nil {
		return 0, err
	}
	f, _ := l.local(x)
	err := l.c.Reduce(mpi.InPlace, &f, mpi.Sum, l.root)
	return f, err
}

// Gradient returns the loss's gradient.
func (l *Loss) Gradient(x []float64) ([]float64, error) {
	if err := l.announce(gradient, x); err != nil {
		return nil, err
	}
	_, g := l.local(x)
	return g, l.c.Reduce(g, g, mpi.Sum, l.root)
}

// Stop ends Serve on the other ranks.
func (l *Loss) Stop() error { return l.announce(stop, nil) }

// Serve takes part in the root's evaluations.
func (l *Loss) Serve() error {
	x := make([]float64, l.dim)
	for {
		cmd, err := mpi.BcastValue(l.c, stop, l.root)
		if err != nil || cmd == stop {
			return err
		}
		if err := l.c.Bcast(x, l.root); err != nil {
			return err
		}
		f, g := l.local(x)
		var part any = f
		if cmd == gradient {
			part = g
		}
		if err := l.c.Reduce(part, nil, mpi.Sum, l.root); err != nil {
			return err
		}
	}
}
