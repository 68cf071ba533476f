// Every rank works out the same pairs from a gathered table.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	loads := make([]int, world.Size())
	if err := world.Allgather(rand.IntN(100), loads); err != nil {
		return err
	}
	most, least := 0, 0
	for r, l := range loads {
		if l > loads[most] {
			most = r
		}
		if l < loads[least] {
			least = r
		}
	}
	if most == least {
		return nil
	}
	switch world.Rank() {
	case most:
		if err := world.Send(1, least, 0); err != nil {
			return err
		}
	case least:
		if _, err := world.Recv(new(int), most, 0); err != nil {
			return err
		}
	}
	return world.Bcast(new(int), most)
}
