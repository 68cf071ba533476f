// The sender tests n > 0 and the receiver n >= 1, and their loops count in opposite directions.
package main

import (
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var rounds = flag.Int("rounds", 3, "messages to send")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	if world.Size() < 2 {
		return nil
	}
	n := *rounds
	if world.Rank() == 0 && n > 0 {
		for i := 0; i < n; i++ {
			if err := world.Send(i, 1, 0); err != nil {
				return err
			}
		}
	}
	if world.Rank() == 1 && n >= 1 {
		for left := n; left > 0; left-- {
			if _, err := world.Recv(new(int), 0, 0); err != nil {
				return err
			}
		}
	}
	return nil
}
