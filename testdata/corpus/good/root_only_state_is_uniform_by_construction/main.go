// Root and others compute the same count in different ways.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	const n = 3000
	count := n / 1000
	if world.Rank() == 0 {
		var items []int
		for i := range n {
			if i%1000 == 0 {
				items = append(items, i)
			}
		}
		count = len(items)
	}
	for range count {
		if err := world.Barrier(); err != nil {
			return err
		}
	}
	return nil
}
