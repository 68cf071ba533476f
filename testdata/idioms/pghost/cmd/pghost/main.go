// Command pghost diffuses heat spikes with a difference stencil, to compare
// ways of exchanging boundaries. It follows the miniGhost mini-application.
package main

import (
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"pghost/internal/driver"
	"pghost/internal/options"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		// Like a library, the code keeps off the world communicator.
		mg, err := world.Dup()
		if err != nil {
			return err
		}
		defer mg.Free()

		p, err := options.Get(mg, os.Args[1:])
		if err != nil {
			return err
		}
		if p.Help {
			return nil
		}
		d, err := driver.New(mg, p)
		if err != nil {
			return fmt.Errorf("init: %w", err)
		}
		defer d.Close()
		if err := d.Run(); err != nil {
			return err
		}
		if p.ReportPerf {
			return d.PerfReport(os.Stdout)
		}
		return nil
	})
}
