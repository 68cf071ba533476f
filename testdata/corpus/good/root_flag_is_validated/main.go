// The flag's default is out of range, but it is replaced or refused before use.
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var writerRank = flag.Int("writer", -1, "the rank that writes; the last one if negative")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	root := *writerRank
	if root < 0 {
		root = world.Size() - 1
	}
	if root >= world.Size() {
		return fmt.Errorf("no rank %d", root)
	}
	var all []int
	if world.Rank() == root {
		all = make([]int, 2*world.Size())
	}
	return world.Gather([2]int{1, 2}, all, root)
}
