// What the root learns from the file system reaches the others in a struct before it decides anything.
package main

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type plan struct {
	Restart bool
	Steps   int
}

func readPlan(c *mpi.Comm) (plan, error) {
	var p plan
	if c.Rank() == 0 {
		_, err := os.Stat("restart.dat")
		p = plan{Restart: err == nil, Steps: 2 + os.Getpid()%2}
	}
	err := c.Bcast(&p, 0)
	return p, err
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	p, err := readPlan(world)
	if err != nil {
		return err
	}
	if p.Restart {
		if err := world.BarrierTag("restart"); err != nil {
			return err
		}
	}
	for range p.Steps {
		if err := world.BarrierTag("step"); err != nil {
			return err
		}
	}
	return nil
}
