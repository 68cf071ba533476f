// A logging helper adds the job's memory use to each line, and only the root logs.
package main

import (
	"fmt"
	"log"
	"runtime"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type logger struct{ comm *mpi.Comm }

func (l logger) infof(format string, args ...any) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	heap, err := mpi.AllreduceValue(l.comm, stats.HeapAlloc, mpi.Sum) // BUG: collective
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("[%d bytes] %s", heap, fmt.Sprintf(format, args...))
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	out := logger{world}
	for step := range 3 {
		if err := world.Barrier(); err != nil { // BUG: collective
			return err
		}
		if world.Rank() == 0 { // BUG: collective
			out.infof("step %d done", step) // BUG: collective
		}
	}
	return nil
}
