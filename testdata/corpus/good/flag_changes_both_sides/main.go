// A flag changes the tag, the type and the direction for both ranks alike, read in two places.
package main

import (
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var reverse = flag.Bool("reverse", false, "send from rank 1 to rank 0")

func sender() int {
	if *reverse {
		return 1
	}
	return 0
}

func send(c *mpi.Comm) error {
	if *reverse {
		return c.Send(float32(1), 0, 2)
	}
	return c.Send(1.0, 1, 1)
}

func receive(c *mpi.Comm) (err error) {
	if !*reverse {
		_, err = c.Recv(new(float64), 0, 1)
	} else {
		_, err = c.Recv(new(float32), 1, 2)
	}
	return err
}

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	if world.Size() < 2 {
		return nil
	}
	switch world.Rank() {
	case sender():
		return send(world)
	case 1 - sender():
		return receive(world)
	}
	return nil
}
