// Command ogob runs the stages of a plan that only the root reads.
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"ogob/internal/plan"
)

func main() {
	path := flag.String("plan", "plan.json", "the plan")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		p, err := plan.Share(world, *path)
		if err != nil {
			return err
		}
		bins := make([]float64, p.Bins)
		for i := range bins {
			bins[i] = float64((i + 1) * (world.Rank() + 1))
		}
		for _, stage := range p.Stages {
			if err := plan.Kinds[stage.Kind](world, bins, stage.Args); err != nil {
				return err
			}
		}
		if world.Rank() == 0 {
			fmt.Printf("%s: %.3f\n", p.Title, bins)
		}
		return nil
	})
}
