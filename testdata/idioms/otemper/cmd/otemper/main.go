// Command otemper is replica-exchange Monte Carlo in a double well.
package main

import (
	"flag"
	"fmt"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"

	"otemper/internal/replica"
)

func main() {
	rounds := flag.Int("rounds", 60, "rounds of swaps")
	seed := flag.Uint64("seed", 0, "seed; 0 takes the clock")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		s := *seed
		if s == 0 {
			var err error
			s, err = mpi.BcastValue(world, uint64(time.Now().UnixNano()), 0)
			if err != nil {
				return err
			}
		}
		r := replica.New(world, s)
		for range *rounds {
			r.Walk(30)
			if err := r.Swap(); err != nil {
				return err
			}
			if err := r.MaybeSample(); err != nil {
				return err
			}
		}
		if world.Rank() == 0 {
			fmt.Printf("%d samples, %d swaps of the coldest\n", len(r.Samples), r.Swaps)
		}
		return nil
	})
}
