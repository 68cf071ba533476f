// Command nascg estimates an eigenvalue of a random sparse matrix by inverse
// iteration with conjugate gradients, after the NAS CG benchmark.
package main

import (
	"flag"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"nascg/internal/bench"
	"nascg/internal/class"
)

func main() {
	var opt bench.Options
	name := flag.String("class", "S", "problem class: T, S or W")
	order := flag.Int("na", 0, "matrix order, in place of the class's")
	flag.IntVar(&opt.Rows, "rows", 0, "process rows (0: as square as possible)")
	flag.BoolVar(&opt.Butterfly, "butterfly", true, "hand-coded row sums, as in the original")
	flag.Float64Var(&opt.Tol, "tol", 0, "stop CG early at this residual")
	flag.DurationVar(&opt.Budget, "budget", 0, "stop iterating after this long")
	flag.StringVar(&opt.Vector, "vector", "", "write the eigenvector to this file")
	flag.StringVar(&opt.Start, "start", "", "start from the vector in this file")
	flag.Parse()

	mpi.Main(func(world *mpi.Comm) error {
		problem, err := class.Lookup(*name, *order)
		if err != nil {
			return err
		}
		// As in the original, the presence of a file turns the timers on.
		if world.Rank() == 0 {
			_, err := os.Stat("timer.flag")
			opt.Timers = err == nil || os.Getenv("NPB_TIMER_FLAG") != ""
		}
		if err := world.Bcast(&opt.Timers, 0); err != nil {
			return err
		}
		return bench.Run(world, problem, opt)
	})
}
