// Command phase grows a solid into an undercooled melt, in a window that follows the front.
package main

import (
	"flag"
	"fmt"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"

	"phase/internal/analysis"
	"phase/internal/config"
	"phase/internal/grid"
	"phase/internal/model"
	"phase/internal/restart"
)

var (
	input   = flag.String("config", "", "JSON file of settings")
	resume  = flag.String("resume", "", "checkpoint to continue from")
	save    = flag.String("save", "", "checkpoint to write")
	steps   = flag.Int("steps", 0, "last step, instead of the file's")
	plugins = flag.String("analyses", "", "comma-separated analyses, instead of the file's")
)

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	cfg, err := config.Load(world, *input)
	if err != nil {
		return err
	}
	if *steps > 0 {
		cfg.Steps = *steps
	}
	if *plugins != "" {
		cfg.Analyses = strings.Split(*plugins, ",")
	}

	g, err := grid.New(world, cfg.Cells, cfg.Ranks)
	if err != nil {
		return err
	}
	defer g.Cart.Free()
	st, err := model.New(g, cfg.Physics)
	if err != nil {
		return err
	}
	defer st.Close()
	if *resume == "" {
		st.Seed(cfg.Nuclei)
	} else if err := restart.Read(*resume, st); err != nil {
		return fmt.Errorf("resume: %w", err)
	}

	suite, err := analysis.Open(cfg.Analyses, g)
	if err != nil {
		return err
	}
	if err := evolve(cfg, st, suite); err != nil {
		return fmt.Errorf("step %d: %w", st.Step, err)
	}
	if err := suite.Close(); err != nil {
		return err
	}
	if g.Root() {
		fmt.Printf("finished at step %d; the window has moved %d cells\n", st.Step, st.Offset)
	}
	if *save != "" {
		return restart.Write(*save, st)
	}
	return nil
}

func evolve(cfg *config.Config, st *model.State, suite analysis.Suite) error {
	for st.Step < cfg.Steps {
		if err := st.Advance(); err != nil {
			return err
		}
		if st.Step%cfg.WindowEvery == 0 {
			if err := st.Follow(cfg.WindowAt); err != nil {
				return err
			}
		}
		if st.Step%cfg.AnalyseEvery != 0 {
			continue
		}
		if err := st.Check(); err != nil {
			return err
		}
		if err := suite.Observe(st); err != nil {
			return err
		}
		if *save != "" && cfg.SaveEvery > 0 && (st.Step/cfg.AnalyseEvery)%cfg.SaveEvery == 0 {
			if err := restart.Write(*save, st); err != nil {
				return err
			}
		}
	}
	return nil
}
