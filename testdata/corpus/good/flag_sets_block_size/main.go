// A flag is compared with small numbers.
package main

import (
	"errors"
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	flag.Parse()
	mpi.Main(run)
}

var block = flag.Int("block", 4, "")
var root = flag.Int("root", 0, "")

func run(world *mpi.Comm) error {
	if *block < 1 || *root < 0 || *root >= world.Size() {
		return errors.New("bad flags")
	}
	if *block == 1 {
		fmt.Println("unblocked")
	}
	if *block > 100 {
		fmt.Println("large")
	}
	var all []int
	if world.Rank() == *root {
		all = make([]int, *block*world.Size())
	}
	return world.Scatter(all, make([]int, *block), *root)
}
