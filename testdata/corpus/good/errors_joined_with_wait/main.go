// The error of a step is joined with that of the Wait.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func work(rank int) error {
	if rank > 1000 {
		return errors.New("too many")
	}
	return nil
}
func run(world *mpi.Comm) (err error) {
	total := 0
	req := world.Iallreduce(1, &total, mpi.Sum)
	defer func() { _, werr := req.Wait(); err = errors.Join(err, werr) }()
	if _, err := os.Stat("."); err != nil {
		return fmt.Errorf("no folder: %w", err)
	}
	return work(world.Rank())
}
