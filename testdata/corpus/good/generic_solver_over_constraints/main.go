// Generic algorithms over a constraint with methods, instantiated for local and distributed vectors.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type vector[V any] interface {
	Dot(V) float64
	Scaled(float64) V
}

type local []float64

func (a local) Dot(b local) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func (a local) Scaled(f float64) local {
	b := slices.Clone(a)
	for i := range b {
		b[i] *= f
	}
	return b
}

type distributed struct {
	comm *mpi.Comm
	part local
}

func (a distributed) Dot(b distributed) float64 {
	sum, err := mpi.AllreduceValue(a.comm, a.part.Dot(b.part), mpi.Sum)
	if err != nil {
		log.Fatal(err)
	}
	return sum
}

func (a distributed) Scaled(f float64) distributed { return distributed{a.comm, a.part.Scaled(f)} }

func shrink[V vector[V]](v V, limit float64) V {
	for v.Dot(v) > limit {
		v = v.Scaled(0.5)
	}
	return v
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		part := shrink(local{rand.Float64(), float64(c.Rank())}, 4)
		if c.Rank() == 0 {
			fmt.Println(shrink(part, 1))
		}
		shrink(distributed{c, part}, 0.01)
		return c.BarrierTag("end")
	})
}
