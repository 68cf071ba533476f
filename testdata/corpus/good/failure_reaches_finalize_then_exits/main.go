// A deferred Finalize runs before the failure ends the process.
package main

import (
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func solve() error {
	env, err := mpi.Init()
	if err != nil {
		return err
	}
	defer env.Finalize()
	if _, err := os.Stat("."); err != nil {
		return err
	}
	return env.World().Barrier()
}
func main() {
	if err := solve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
