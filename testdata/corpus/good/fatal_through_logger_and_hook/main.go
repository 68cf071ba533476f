// The job ends through a Logger's Fatalf, a function variable and an interface.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type reporter interface{ Fatalf(string, ...any) }

var die = func(err error) {
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		logger := log.New(os.Stderr, fmt.Sprintf("[%d] ", c.Rank()), 0)
		var r reporter = logger
		dir, err := os.Getwd()
		if err != nil {
			logger.Fatalf("no directory: %v", err)
			return nil
		}
		if _, err := os.Stat(dir); err != nil {
			r.Fatalf("%v", err)
			return nil
		}
		if _, err := os.Executable(); err != nil {
			die(err)
			return nil
		}
		return c.Barrier()
	})
}
