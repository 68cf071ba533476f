// Keys go to the ranks that own them, which have learnt how many will come.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

const (
	tagKey = iota + 1
)

func run(c *mpi.Comm) error {
	keys, counts := make([]uint64, 5), make([]int, c.Size())
	owner := func(key uint64) int { return int(key % uint64(c.Size())) }
	var sends []*mpi.Request
	for i := range keys {
		keys[i] = rand.Uint64()
		counts[owner(keys[i])]++
		sends = append(sends, c.Isend(keys[i], owner(keys[i]), tagKey))
	}
	var coming int
	if err := c.ReduceScatter(counts, &coming, mpi.Sum); err != nil {
		return err
	}
	for range coming {
		var key uint64
		if _, err := c.Recv(&key, mpi.AnySource, tagKey); err != nil {
			return err
		}
	}
	return mpi.WaitAll(sends...)
}
