// Command qsgd trains a linear model on uneven shards, with gradients reduced in overlapped buckets.
package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"qsgd/internal/train"
)

func main() {
	features := flag.Int("features", 21, "weights")
	kib := flag.Float64("bucket", 0.06, "bucket size in KiB")
	batch := flag.Int("batch", 8, "examples in a local batch")
	epochs := flag.Int("epochs", 12, "most epochs")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		if *features < 1 || *batch < 1 {
			return errors.New("features and batch must be positive")
		}
		rng := rand.New(rand.NewPCG(4, uint64(world.Rank())))
		shard := make([]train.Example, 20+rng.IntN(40))
		for i := range shard {
			for j := range *features {
				x := rng.NormFloat64()
				shard[i].X = append(shard[i].X, x)
				shard[i].Y += x * float64(j%3)
			}
		}
		t := train.New(world, *features, max(1, int(*kib*1024/8)))
		best, patience := math.Inf(1), 2
		for e := 0; e < *epochs && patience > 0; e++ {
			for b := range slices.Chunk(shard, *batch) {
				if _, err := t.Step(b); err != nil {
					return err
				}
			}
			if err := t.Join(); err != nil {
				return err
			}
			loss, err := t.Loss(shard)
			if err != nil {
				return err
			}
			if loss < 0.9*best {
				best, patience = loss, 2
			} else {
				patience--
				t.Rate /= 2
			}
		}
		if world.Rank() == 0 {
			fmt.Printf("loss %.4f\n", best)
		}
		return nil
	})
}
