// A rank whose bucket of samples is empty returns before the reduction.
//
//corpus:run -n 8
package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type sample struct {
	kind  int
	value float64
}

func byKind(samples []sample) map[int][]float64 {
	buckets := map[int][]float64{}
	for _, s := range samples {
		buckets[s.kind] = append(buckets[s.kind], s.value)
	}
	return buckets
}

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	var samples []sample
	for range 6 {
		samples = append(samples, sample{rand.IntN(8), rand.Float64()})
	}
	list := byKind(samples)[0]
	if len(list) == 0 { // BUG: collective
		return nil // BUG: collective
	}
	sum := 0.0
	for _, x := range list {
		sum += x
	}
	total, err := mpi.AllreduceValue(c, sum, mpi.Sum) // BUG: collective
	fmt.Println(total)
	return err
}
