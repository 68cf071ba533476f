// Command weibel is a 2D3V relativistic electromagnetic particle-in-cell code.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"weibel/internal/deck"
	"weibel/internal/sim"
)

var (
	deckPath = flag.String("deck", "weibel.deck", "input deck")
	outDir   = flag.String("o", "", "output folder (default: a scratch folder)")
	resume   = flag.String("resume", "", "checkpoint to resume from")
	wall     = flag.Duration("wall", 0, "checkpoint and stop after this long")
)

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	logger := log.New(io.Discard, "", 0)
	if world.Rank() == 0 {
		logger.SetOutput(os.Stdout)
	}
	d, err := deck.Read(world, *deckPath)
	if err != nil {
		return err
	}

	dir := *outDir
	if dir == "" {
		if world.Rank() == 0 {
			if dir, err = os.MkdirTemp("", "weibel"); err != nil {
				return err
			}
			defer os.RemoveAll(dir)
		}
		if err := world.Bcast(&dir, 0); err != nil {
			return err
		}
	}

	s, err := sim.New(world, d, dir, logger)
	if err != nil {
		return fmt.Errorf("set-up: %w", err)
	}
	defer s.Close()
	if *resume != "" {
		if err := s.Resume(*resume); err != nil {
			return fmt.Errorf("resume: %w", err)
		}
	}
	return s.Run(*wall)
}
