// Command euler computes steady inviscid flow over a bump in a channel, on a
// multi-block structured grid.
package main

import (
	"flag"
	"log/slog"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"euler/internal/casefile"
	"euler/internal/grid"
	"euler/internal/post"
	"euler/internal/restart"
	"euler/internal/solver"
)

var (
	from = flag.String("restart", "", "restart file to start from")
	save = flag.String("save", "", "restart file to write")
)

func main() {
	path := flag.String("case", "", "case file of name = value lines")
	out := flag.String("out", "", "Tecplot file for the solution")
	team := flag.Int("team", 0, "ranks that share each block (default: 2 if the job is even)")
	flag.Parse()

	mpi.Main(func(world *mpi.Comm) error {
		log := slog.New(slog.DiscardHandler)
		if world.Rank() == 0 || os.Getenv("EULER_LOG_ALL") != "" {
			log = slog.New(slog.NewTextHandler(os.Stdout, nil)).With("rank", world.Rank())
		}
		cs, err := casefile.Read(world, *path, flag.Args())
		if err != nil {
			return err
		}
		part, err := grid.Partition(world, cs, *team)
		if err != nil {
			return err
		}
		if part == nil {
			log.Warn("more teams than blocks: this rank is idle")
			return nil
		}
		defer part.Free()
		return compute(part, cs, *out, log)
	})
}

func compute(part *grid.Part, cs *casefile.Case, out string, log *slog.Logger) error {
	if *from != "" {
		if err := restart.Load(part, cs, *from); err != nil {
			return err
		}
	}
	s, err := solver.New(part, cs, log)
	if err != nil {
		return err
	}
	defer s.Free()
	if err := s.Converge(); err != nil {
		return err
	}
	if *save != "" {
		if err := restart.Save(part, cs, *save); err != nil {
			return err
		}
	}
	loads, err := post.WallLoads(part, cs)
	if err != nil {
		return err
	}
	log.Info("lower wall", "drag", loads[0], "lift", loads[1])
	peak, err := post.PeakMach(part)
	if err != nil {
		return err
	}
	log.Info("peak", "mach", peak.Mach, "x", peak.X, "y", peak.Y)
	if out != "" {
		return post.Tecplot(part, cs, out)
	}
	return nil
}
