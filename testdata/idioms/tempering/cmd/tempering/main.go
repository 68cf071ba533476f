// Command tempering compares models by their Bayesian evidence. A manager deals the models
// out to teams of ranks, and each team samples one at a time by parallel tempering.
package main

import (
	"fmt"
	"log/slog"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"tempering/internal/farm"
	"tempering/internal/model"
	"tempering/internal/pt"
	"tempering/internal/study"
)

func main() {
	path := "study.json"
	if len(os.Args) > 1 {
		path = os.Args[1]
	}
	mpi.Main(func(world *mpi.Comm) error {
		log := slog.New(slog.NewTextHandler(os.Stderr, nil)).With("rank", world.Rank())
		return run(world, path, log)
	})
}

func run(world *mpi.Comm, path string, log *slog.Logger) error {
	s, err := study.Load(world, path)
	if err != nil {
		return err
	}
	data, err := study.ShareData(world, s.Data)
	if err != nil {
		return fmt.Errorf("data: %w", err)
	}
	// Every rank of a team needs a temperature of its own.
	layout, err := farm.NewLayout(world, min(s.TeamSize, s.Sampler.Temperatures))
	if err != nil {
		return err
	}
	defer layout.Free()

	evaluate := func(team *mpi.Comm, task study.Task, progress func(float64) error) (study.Result, error) {
		m, err := model.New(task.Family, task.Order, task.PriorWidth, data)
		if err != nil {
			return study.Result{}, err
		}
		sampler := pt.New(team, m, s.Sampler, uint64(task.ID))
		sampler.Progress = progress
		summary, err := sampler.Run()
		return study.Result{Task: task, Summary: summary}, err
	}
	results, err := farm.Run(layout, s.Tasks(), evaluate, log)
	if err != nil {
		return err
	}
	usage, err := layout.Usage()
	if err != nil {
		return err
	}
	if layout.IsManager() {
		study.Print(os.Stdout, results)
		for _, u := range usage {
			fmt.Printf("team %d: %d ranks, %d tasks, busy %.2f s\n", u.Team, u.Ranks, u.Tasks, u.Busy)
		}
	}
	return nil
}
