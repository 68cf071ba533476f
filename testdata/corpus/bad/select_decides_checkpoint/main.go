// A select on a timer decides, on each rank alone, whether to checkpoint.
//
//corpus:unseen
package main

import (
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	tick := time.NewTicker(time.Millisecond)
	defer tick.Stop()
	for range 200 {
		select { // BUG: collective
		case <-tick.C: // BUG: collective
			if err := world.BarrierTag("checkpoint"); err != nil { // BUG: collective
				return err
			}
		default: // BUG: collective
		}
		if err := world.BarrierTag("step"); err != nil { // BUG: collective
			return err
		}
	}
	return nil
}
