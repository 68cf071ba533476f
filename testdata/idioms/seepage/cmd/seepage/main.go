// Command seepage solves transient groundwater flow on a triangular mesh.
//
// Options come from seepage.opts (or -options_file), SEEPAGE_OPTIONS and the
// command line, and later ones win.
package main

import (
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"seepage/internal/aquifer"
	"seepage/internal/options"
)

func main() {
	env, err := mpi.Init()
	if err != nil {
		fmt.Fprintln(os.Stderr, "seepage:", err)
		os.Exit(1)
	}
	if err := run(env.World()); err != nil {
		fmt.Fprintln(os.Stderr, "seepage:", err)
		env.World().Abort(1)
	}
	if err := env.Finalize(); err != nil {
		fmt.Fprintln(os.Stderr, "seepage:", err)
		os.Exit(1)
	}
}

func run(world *mpi.Comm) error {
	db, err := options.Load(world, os.Args[1:])
	if err != nil {
		return err
	}
	model, err := aquifer.New(world, db)
	if err != nil {
		return err
	}
	defer model.Destroy()
	if err := model.Simulate(); err != nil {
		return err
	}
	if path := db.String("head_view", ""); path != "" {
		if err := model.WriteHead(path); err != nil {
			return err
		}
	}
	if db.Bool("log_view") {
		if err := model.Events.View(world); err != nil {
			return err
		}
	}
	if world.Rank() == 0 {
		for _, key := range db.Unused() {
			fmt.Printf("warning: option -%s was not used\n", key)
		}
	}
	return nil
}
