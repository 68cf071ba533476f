// Command river calibrates a runoff and routing model of a catchment.
package main

import (
	"flag"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"river/internal/study"
)

func main() {
	o := study.Defaults()
	flag.StringVar(&o.Network, "network", "", "JSON list of sub-basins; synthetic if empty")
	flag.StringVar(&o.Rain, "rain", os.Getenv("RIVER_RAIN"), "daily rainfall in mm; synthetic if empty")
	flag.IntVar(&o.Basins, "basins", o.Basins, "sub-basins of the synthetic network")
	flag.IntVar(&o.Days, "days", o.Days, "length of the synthetic record")
	flag.IntVar(&o.Teams, "teams", o.Teams, "candidates to evaluate side by side")
	flag.IntVar(&o.Search.Rounds, "rounds", o.Search.Rounds, "calibration rounds")
	flag.Float64Var(&o.Search.Target, "target", o.Search.Target, "efficiency that is good enough")
	flag.DurationVar(&o.Search.Budget, "budget", 0, "wall-clock limit of the calibration")
	flag.Float64Var(&o.Bankfull, "bankfull", o.Bankfull, "flood threshold in m3/s")
	flag.StringVar(&o.Table, "table", "", "CSV file for the flow statistics of all basins")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		return study.Run(world, o, os.Stdout)
	})
}
