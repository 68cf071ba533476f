// Ranks of one host form a team, and the teams' leaders another.
package main

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	host, _ := os.Hostname()
	node, err := world.Split(len(host), world.Rank())
	if err != nil {
		return err
	}
	defer node.Free()
	color := mpi.Undefined
	if node.Rank() == 0 {
		color = 0
	}
	leaders, err := world.Split(color, 0)
	if err != nil {
		return err
	}
	defer leaders.Free()
	total := 0
	if err := node.Reduce(1, &total, mpi.Sum, 0); err != nil {
		return err
	}
	if node.Rank() == 0 {
		if err := leaders.Allreduce(&total, &total, mpi.Sum); err != nil {
			return err
		}
	}
	return node.Bcast(&total, 0)
}
