// One of many modes sends first on every rank.
//
//corpus:run -n 4 -mode f
package main

import (
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	flag.Parse()
	mpi.Main(run)
}

var mode = flag.String("mode", "a", "")

func run(world *mpi.Comm) error {
	peer := (world.Rank() + 1) % world.Size()
	switch *mode {
	case "a":
		return world.Barrier()
	case "b":
		return world.BarrierTag("b")
	case "c":
		return world.BarrierTag("c")
	case "d":
		return world.BarrierTag("d")
	case "e":
		return world.BarrierTag("e")
	case "f":
		if err := world.Ssend(1, peer, 0); err != nil { // BUG: deadlock
			return err
		}
		_, err := world.Recv(new(int), mpi.AnySource, 0) // BUG: deadlock
		return err
	case "g":
		return world.BarrierTag("g")
	}
	return nil
}
