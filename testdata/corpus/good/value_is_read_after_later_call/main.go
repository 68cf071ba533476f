// A variable is read after the calls in its list, so each rank has the root's value.
package main

import (
	"log"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func rounds(c *mpi.Comm) (int, error) {
	n := int64(os.Getpid() % 3)
	return int(n) + 1, c.Bcast(&n, 0)
}

func due(c *mpi.Comm) (bool, error) {
	flag := os.Getpid() % 2
	return flag != 0, c.Bcast(&flag, 0)
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		extra := c.Rank()
		for range must(rounds(c)) + must(extra, c.Bcast(&extra, 0)) {
			if must(due(c)) {
				if err := c.Barrier(); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
