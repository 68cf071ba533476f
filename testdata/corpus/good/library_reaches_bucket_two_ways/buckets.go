// Package buckets starts a request through one pointer, and completes it through another.
package buckets

import "github.com/mpivet/mpivet/runtime/mpi"

type bucket struct {
	flat []float32
	req  *mpi.Request
}

// A Reducer sums gradients while more are computed.
type Reducer struct {
	Comm    *mpi.Comm
	buckets []*bucket
	byLayer []*bucket
}

// Add makes room for a layer.
func (r *Reducer) Add(n int) {
	b := &bucket{flat: make([]float32, n)}
	r.buckets, r.byLayer = append([]*bucket{b}, r.buckets...), append(r.byLayer, b)
}

// Step sums the gradients of all layers.
func (r *Reducer) Step(grads [][]float32) error {
	for i, b := range r.byLayer {
		copy(b.flat, grads[i])
		b.req = r.Comm.Iallreduce(b.flat, b.flat, mpi.Sum)
	}
	for _, b := range r.buckets {
		if _, err := b.req.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// Train takes two steps.
func (r *Reducer) Train(grads [][]float32) error {
	for range 2 {
		if err := r.Step(grads); err != nil {
			return err
		}
	}
	return nil
}
