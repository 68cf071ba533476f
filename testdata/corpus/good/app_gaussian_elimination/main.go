// Elimination with partial pivoting on rows that are dealt out in turn, set up with functional options.
package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type pivot struct {
	Magnitude float64
	Row       int
}

var largest = mpi.NewOp("largest", func(a, b pivot) pivot {
	if b.Magnitude > a.Magnitude {
		return b
	}
	return a
})
var errSingular = errors.New("singular matrix")

type system struct {
	comm      *mpi.Comm
	n         int
	rows      map[int][]float64
	threshold float64
	trace     io.Writer
}

type option func(*system)

func withThreshold(t float64) option { return func(s *system) { s.threshold = t } }

func withTrace(w io.Writer) option { return func(s *system) { s.trace = w } }

func newSystem(c *mpi.Comm, n int, entry func(i, j int) float64, opts ...option) *system {
	s := &system{comm: c, n: n, rows: map[int][]float64{}, trace: io.Discard}
	for _, opt := range opts {
		opt(s)
	}
	for i := c.Rank(); i < n; i += c.Size() {
		for j := range n {
			s.rows[i] = append(s.rows[i], entry(i, j))
		}
	}
	return s
}

func (s *system) determinant() (float64, error) {
	product := 1.0
	row := make([]float64, s.n)
	for k := range s.n {
		var best pivot
		for i, r := range s.rows {
			if m := math.Abs(r[k]); m > best.Magnitude {
				best = pivot{m, i}
			}
		}
		if err := s.comm.Allreduce(best, &best, largest); err != nil {
			return 0, err
		}
		if best.Magnitude <= s.threshold {
			return 0, fmt.Errorf("column %d: %w", k, errSingular)
		}
		if mine, ok := s.rows[best.Row]; ok {
			copy(row, mine)
			delete(s.rows, best.Row)
		}
		if err := s.comm.Bcast(row[k:], best.Row%s.comm.Size()); err != nil {
			return 0, err
		}
		fmt.Fprintln(s.trace, "pivot", best.Row)
		product *= best.Magnitude
		for _, r := range s.rows {
			factor := r[k] / row[k]
			for j := k; j < s.n; j++ {
				r[j] -= factor * row[j]
			}
		}
	}
	return product, nil
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	opts := []option{withThreshold(1e-12)}
	if world.Rank() == 0 {
		opts = append(opts, withTrace(os.Stdout))
	}
	for shift := 0.0; ; shift++ {
		entry := func(i, j int) float64 {
			if i == j {
				return 1 + shift
			}
			return 1
		}
		det, err := newSystem(world, 6, entry, opts...).determinant()
		if errors.Is(err, errSingular) {
			continue
		}
		if err != nil {
			return err
		}
		if got, want := math.Round(det), 7.0; got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
		return nil
	}
}
