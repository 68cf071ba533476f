// There is one reduction for each line of the rank's own file.
package main

import (
	"bufio"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	lines := bufio.NewScanner(strings.NewReader(strings.Repeat("x\n", 1+world.Rank())))
	for lines.Scan() { // BUG: collective
		if _, err := mpi.AllreduceValue(world, len(lines.Text()), mpi.Sum); err != nil { // BUG: collective
			return err
		}
	}
	return nil
}
