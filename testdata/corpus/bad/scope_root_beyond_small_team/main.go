//corpus:run -n 3

// The last team may have one rank only.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

//go:generate go tool mpigen

type outcome struct {
	Team  int
	Notes map[string]float64
}

//mpi:scope Search
type search struct {
	Outcome outcome  `mpi:"message"`
	Bound   float64  `mpi:"allreduce,op=min"`
	Seeds   []uint64 `mpi:"bcast"`
	Round   struct{} `mpi:"barrier"`
	Finish  struct{} `mpi:"barrier"`
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	all, err := NewSearch(world)
	if err != nil {
		return err
	}
	defer all.Free()
	team, err := all.Split(all.Rank()/2, 0)
	if err != nil {
		return err
	}
	defer team.Free()
	var seeds []uint64
	if team.Rank() == 0 {
		seeds = make([]uint64, 1+all.Rank())
	}
	if seeds, err = team.BcastSeeds(seeds, 1); err != nil { // BUG: argument
		return err
	}
	bound := math.Inf(1)
	for range seeds {
		if bound, err = team.AllreduceBound(min(bound, rand.Float64())); err != nil {
			return err
		}
		if err := team.BarrierRound(); err != nil {
			return err
		}
	}
	var sending *mpi.Request
	if team.Rank() == 0 {
		sending = all.IsendOutcome(outcome{all.Rank() / 2, map[string]float64{"bound": bound}}, 0)
	}
	if all.Rank() == 0 {
		for leader := 0; leader < all.Size(); leader += 2 {
			var got outcome
			req := all.IrecvOutcome(&got, leader)
			if _, err := req.Wait(); err != nil {
				return err
			}
			fmt.Println(got.Notes)
		}
	}
	if _, err := sending.Wait(); err != nil {
		return err
	}
	return all.BarrierFinish()
}
