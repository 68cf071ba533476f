// Command tremor models elastic waves for the shots of a 2-D seismic survey.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"tremor/internal/campaign"
)

func main() {
	var o campaign.Options
	flag.StringVar(&o.Survey, "survey", "survey.txt", "shots and stations")
	flag.StringVar(&o.Model, "model", "", "earth model (default: built-in layers)")
	flag.StringVar(&o.Dir, "out", "", "output folder (default: a scratch folder)")
	flag.IntVar(&o.NX, "nx", 80, "cells across")
	flag.IntVar(&o.NZ, "nz", 60, "cells down")
	flag.Float64Var(&o.H, "h", 10, "cell size in metres")
	flag.Float64Var(&o.Duration, "t", 0.25, "record length in seconds")
	flag.IntVar(&o.Teams, "teams", 0, "shots that run side by side (default: one for two ranks)")
	flag.IntVar(&o.CheckEvery, "check", 20, "steps between stability checks")
	flag.IntVar(&o.SnapEvery, "snap", 80, "steps between snapshots, or 0")
	flag.BoolVar(&o.Timing, "timing", true, "report the load balance")
	flag.Parse()

	mpi.Main(func(world *mpi.Comm) error {
		out := io.Discard
		if world.Rank() == 0 {
			out = os.Stdout
		}
		if err := o.Validate(); err != nil {
			return fmt.Errorf("options: %w", err)
		}
		return campaign.Run(world, o, log.New(out, "tremor: ", 0))
	})
}
