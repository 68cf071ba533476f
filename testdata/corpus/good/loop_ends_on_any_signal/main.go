// The ranks agree that one of them has seen a signal.
package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM)
	for step := range 20 {
		if _, err := mpi.AllreduceValue(c, step, mpi.Sum); err != nil {
			return err
		}
		stop, err := mpi.AllreduceValue(c, len(signals) > 0, mpi.Or)
		if err != nil {
			return err
		}
		if stop {
			break
		}
	}
	return nil
}
