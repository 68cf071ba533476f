// Command sieveline finds primes with a pipeline in which each rank strikes out some divisors.
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"sieveline/internal/pipe"
)

// divisors deals out the numbers up to the root of limit.
func divisors(limit, stage, stages int) []int {
	var mine []int
	for d := 2 + stage; d*d <= limit; d += stages {
		mine = append(mine, d)
	}
	return mine
}

func main() {
	limit := flag.Int("limit", 2000, "largest candidate")
	batch := flag.Int("batch", 8, "candidates in a batch")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		mine := divisors(*limit, world.Rank(), world.Size())
		next, found := 2, 0
		stage := pipe.Stage{
			Source: func() []int {
				var b []int
				for ; next <= *limit && len(b) < *batch; next++ {
					b = append(b, next)
				}
				return b
			},
			Keep: func(n int) bool {
				for _, d := range mine {
					if n != d && n%d == 0 {
						return false
					}
				}
				return true
			},
			Sink: func(b []int) { found += len(b) },
		}
		if err := stage.Run(world); err != nil {
			return err
		}
		found, err := mpi.BcastValue(world, found, world.Size()-1)
		if err != nil {
			return err
		}
		if world.Rank() == 0 {
			fmt.Println(found, "primes")
		}
		return nil
	})
}
