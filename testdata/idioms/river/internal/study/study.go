// Package study is a twin experiment: calibrate, then report on the fitted model.
package study

import (
	"errors"
	"fmt"
	"io"

	"github.com/mpivet/mpivet/runtime/mpi"

	"river/internal/calibrate"
	"river/internal/catchment"
	"river/internal/gauge"
	"river/internal/hydro"
	"river/internal/regime"
	"river/internal/routing"
)

// Options are the same on all ranks.
type Options struct {
	catchment.Source
	Search   calibrate.Settings
	Teams    int
	Bankfull float64
	Table    string
}

// Defaults is a small catchment and one year.
func Defaults() Options {
	return Options{
		Source:   catchment.Source{Basins: 15, Days: 365},
		Search:   calibrate.Settings{Rounds: 30, Target: 0.999},
		Teams:    1,
		Bankfull: 60,
	}

}

var truth = hydro.Params{150, 2, 0.35, 0.03, 20}

// Run is collective.
func Run(world *mpi.Comm, o Options, out io.Writer) error {
	if o.Teams < 1 {
		return errors.New("there must be a team")
	}
	ct, err := catchment.Load(world, o.Source)
	if err != nil {
		return err
	}

	color := world.Rank() % min(o.Teams, world.Size())
	team, err := world.Split(color, world.Rank())
	if err != nil {
		return err
	}

	defer team.Free()
	model := routing.New(team, ct)
	gauges, err := gauge.Twin(model, ct, truth)
	if err != nil {
		return err
	}

	search := calibrate.Search{Settings: o.Search, World: world, Team: team, Gauges: gauges}
	if world.Rank() == 0 {
		search.Progress = func(round int, best calibrate.Candidate) {
			if round%10 == 0 {
				fmt.Fprintf(out, "round %d: NSE %.4f\n", round, best.Score)
			}
		}

	}

	best, err := search.Run()
	if err != nil {
		return err
	}

	elasticity, err := search.Sensitivity(best)
	if err != nil {
		return err
	}

	if world.Rank() == 0 {
		calibrate.PrintSensitivity(out, elasticity)
	}
	if color != 0 {
		return nil
	}
	return report(model, best, o, out)
}

// report runs on the first team only.
func report(m *routing.Model, best calibrate.Candidate, o Options, out io.Writer) error {
	if err := m.Simulate(best.Params); err != nil {
		return err
	}

	balance, err := m.Balance()
	if err != nil {
		return err
	}

	floods, err := gauge.Floods(m, o.Bankfull)
	if err != nil {
		return err
	}

	if err := regime.Table(m, o.Table, out); err != nil {
		return err
	}

	if m.Comm.Rank() != 0 {
		return nil
	}
	fmt.Fprintf(out, "parameters %.3f\n", best.Params)
	for _, f := range floods[:min(len(floods), 5)] {
		fmt.Fprintf(out, "basin %d: %.1f m3/s from day %d for %d days\n", f.Basin, f.Peak, f.Start, f.Days)
	}

	fmt.Fprintf(out, "NSE %.4f, runoff ratio %.3f, %d floods\n", best.Score, balance[2]/balance[0], len(floods))
	return nil
}
