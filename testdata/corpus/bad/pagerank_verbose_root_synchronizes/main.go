//corpus:run -n 4 -v

// With -v, which holds on the root alone, there is a barrier.
package main

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type options struct {
	damping, epsilon float64
	verbose          bool
	timeout          time.Duration
}

func main() {
	var o options
	flag.Float64Var(&o.damping, "damping", 0.85, "damping factor")
	flag.Float64Var(&o.epsilon, "epsilon", 1e-6, "tolerance")
	flag.BoolVar(&o.verbose, "v", false, "print progress")
	flag.DurationVar(&o.timeout, "timeout", time.Minute, "give up after this long")
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		o.verbose = o.verbose && c.Rank() == 0
		const perRank = 5
		n, start := perRank*c.Size(), time.Now()
		scores, mine := slices.Repeat([]float64{1}, n), make([]float64, perRank)
		for {
			var state [2]float64
			for i := range mine {
				page := c.Rank()*perRank + i
				mine[i] = (1-o.damping)/float64(n) + o.damping*scores[(page*7+1)%n]
				state[0] = max(state[0], math.Abs(mine[i]-scores[page]))
			}
			state[1] = time.Since(start).Seconds()
			if err := c.Allgather(mine, scores); err != nil { // BUG: collective
				return err
			}
			if err := c.Allreduce(&state, &state, mpi.Max); err != nil { // BUG: collective
				return err
			}
			if o.verbose { // BUG: collective
				fmt.Println(state[0], c.Barrier()) // BUG: collective
			}
			if state[0] < o.epsilon || state[1] > o.timeout.Seconds() {
				return nil
			}
		}
	})
}
