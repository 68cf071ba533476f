// Command reservoir simulates a water flood of an oil reservoir, fully implicitly.
package main

import (
	"flag"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"reservoir/internal/deck"
	"reservoir/internal/sim"
)

func main() {
	var opt sim.Options
	path := flag.String("deck", "", "input deck (default: a built-in line drive)")
	flag.StringVar(&opt.Save, "save", "", "write the final state here")
	flag.StringVar(&opt.Restart, "restart", "", "start from this state")
	flag.DurationVar(&opt.WallTime, "walltime", 0, "stop cleanly after this long")
	flag.BoolVar(&opt.Verbose, "v", os.Getenv("RESERVOIR_VERBOSE") != "", "print Newton iterations")
	flag.Parse()

	mpi.Main(func(world *mpi.Comm) error {
		d, err := deck.Load(world, *path)
		if err != nil {
			return err
		}
		s, err := sim.New(world, d, opt, os.Stdout)
		if err != nil {
			return err
		}
		defer s.Close()
		return s.Run()
	})
}
