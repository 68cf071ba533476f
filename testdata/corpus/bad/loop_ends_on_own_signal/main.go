// Each rank leaves the loop when it sees a signal itself.
//
//corpus:unseen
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
		if _, err := mpi.AllreduceValue(c, step, mpi.Sum); err != nil { // BUG: collective
			return err
		}
		if len(signals) > 0 { // BUG: collective
			break
		}
	}
	return nil
}
