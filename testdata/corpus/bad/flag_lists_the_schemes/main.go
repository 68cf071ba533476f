// A flag lists the schemes to run. One of them leaves out the root.
package main

import (
	"flag"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var names = flag.String("schemes", "all,workers", "the schemes to run")

func main() {
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		var schemes []func() error
		for _, name := range strings.Split(*names, ",") {
			schemes = append(schemes, func() error {
				if name == "workers" && world.Rank() == 0 {
					return nil
				}
				return world.Barrier() // BUG: collective
			})
		}
		for _, scheme := range schemes {
			if err := scheme(); err != nil {
				return err
			}
		}
		return nil
	})
}
