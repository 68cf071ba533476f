// Only the root goes through the barriers that name the phases.
package main

import (
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		for phase := range strings.SplitSeq("read,solve,write", ",") {
			if world.Rank() == 0 {
				if err := world.BarrierTag(phase); err != nil { // BUG: collective
					return err
				}
			}
		}
		return nil
	})
}
