package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"

	"github.com/mpivet/mpivet/analyzers/testdata/files/lib"
	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
)

var (
	path  = flag.String("path", "state", "")
	steps = flag.Int("steps", 100, "")
)

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	var first int64
	if f, err := mpifile.Open(world, *path); err == nil {
		if err := errors.Join(f.ReadAt(&first, 0), f.Close()); err != nil {
			return err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if world.Rank() == 0 {
		world.Bcast(&first, 0) // want `^collective: Bcast is called on only some ranks`
	}
	log, err := lib.NewLog(world) // want `^lifecycle: the file from this Create is not always closed`
	if err != nil {
		return err
	}
	for step := first; step < int64(*steps); step++ {
		if err := errors.Join(log.Add(1), lib.Save(world, fmt.Sprint(*path, step), step)); err != nil {
			return err
		}
	}
	return nil
}
