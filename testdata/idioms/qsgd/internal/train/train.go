// Package train is synchronous data-parallel gradient descent.
package train

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

// An Example is one labelled row.
type Example struct {
	X []float64
	Y float64
}

// A Trainer holds a copy of the weights.
type Trainer struct {
	Rate    float64
	c       *mpi.Comm
	w, grad []float64
	bucket  int
}

// New starts from zero weights.
func New(c *mpi.Comm, n, bucket int) *Trainer {
	return &Trainer{0.1, c, make([]float64, n), make([]float64, n), bucket}
}

func (t *Trainer) miss(e Example) float64 {
	d := -e.Y
	for j, x := range e.X {
		d += x * t.w[j]
	}
	return d
}

// Step takes one step, and returns how many examples all ranks had for it.
func (t *Trainer) Step(batch []Example) (int, error) {
	n, err := mpi.AllreduceValue(t.c, len(batch), mpi.Sum)
	if err != nil || n == 0 {
		return 0, err
	}
	var misses []float64
	for _, e := range batch {
		misses = append(misses, t.miss(e))
	}
	var reqs []*mpi.Request
	for hi := len(t.w); hi > 0; hi -= t.bucket {
		lo := max(0, hi-t.bucket)
		for j := lo; j < hi; j++ {
			t.grad[j] = 0
			for i, e := range batch {
				t.grad[j] += misses[i] * e.X[j]
			}
		}
		reqs = append(reqs, t.c.Iallreduce(mpi.InPlace, t.grad[lo:hi], mpi.Sum))
	}
	for k, r := range reqs {
		if _, err := r.Wait(); err != nil {
			return 0, err
		}
		hi := len(t.w) - k*t.bucket
		for j := max(0, hi-t.bucket); j < hi; j++ {
			t.w[j] -= t.Rate * t.grad[j] / float64(n)
		}
	}
	return n, nil
}

// Join shadows the steps of the ranks that still have data.
func (t *Trainer) Join() error {
	for {
		if n, err := t.Step(nil); err != nil || n == 0 {
			return err
		}
	}
}

// Loss is the mean squared error over all shards.
func (t *Trainer) Loss(shard []Example) (float64, error) {
	s := [2]float64{1: float64(len(shard))}
	for _, e := range shard {
		s[0] += t.miss(e) * t.miss(e)
	}
	err := t.c.Allreduce(mpi.InPlace, s[:], mpi.Sum)
	return s[0] / s[1], err
}
