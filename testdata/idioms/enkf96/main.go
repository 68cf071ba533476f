// Enkf96 is a twin experiment with Lorenz-96, laid out as PDAF is: several model tasks integrate the
// ensemble, and the processes of the first task also run the filter.
package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"enkf96/config"
	"enkf96/filter"
	"enkf96/model"
	"enkf96/parallel"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		cfg, err := config.Load(world, os.Args[1:])
		if err != nil {
			return err
		}
		pe, err := parallel.Init(world, cfg.Tasks, cfg.Members)
		if err != nil {
			return err
		}
		defer pe.Finalize()
		m, err := model.New(pe.Model, cfg.Dim)
		if err != nil {
			return err
		}
		return assimilate(pe, m, cfg)
	})
}

func assimilate(pe *parallel.Layout, m *model.Lorenz, cfg config.Config) error {
	var f *filter.Filter
	var ens []float64 // on filter processes: my part of every member
	if pe.Filter != nil {
		var err error
		if f, err = filter.New(pe.Filter, m, cfg); err != nil {
			return err
		}
		ens = f.Ens
	}
	for cycle := 0; ; cycle++ {
		// The filter says how far to go; zero steps end the run.
		nsteps := 0
		if f != nil && cycle < cfg.Cycles && !f.Diverged {
			nsteps = cfg.Interval
		}
		if err := pe.Couple.Bcast(&nsteps, 0); err != nil {
			return err
		}
		if nsteps == 0 {
			return nil
		}
		mine, err := pe.GetState(ens, m.N)
		if err != nil {
			return err
		}
		for x := range slices.Chunk(mine, m.N) {
			if err := m.Advance(x, nsteps); err != nil {
				return err
			}
		}
		if err := pe.PutState(mine, ens, m.N); err != nil {
			return err
		}
		if f == nil {
			continue
		}
		if err := m.Advance(f.Truth, nsteps); err != nil {
			return err
		}
		rmse, err := f.Analyse(cycle)
		if err != nil {
			return err
		}
		if pe.Filter.Rank() == 0 {
			fmt.Printf("cycle %d: analysis error %.8f\n", cycle, rmse)
		}
	}
}
