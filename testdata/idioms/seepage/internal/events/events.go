// Package events times the phases of a run.
package events

import (
	"fmt"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type Event int

const (
	Mesh Event = iota
	Assembly
	Solve
	Wells
	count
)

var names = [count]string{"mesh", "assembly", "solve", "wells"}

type Log [count]float64

// Begin starts the clock, and its result stops it.
func (l *Log) Begin(e Event) func() {
	t := time.Now()
	return func() { l[e] += time.Since(t).Seconds() }
}

// View is collective.
func (l *Log) View(comm *mpi.Comm) error {
	var most, sum Log
	err := mpi.WaitAll(comm.Ireduce(l, &most, mpi.Max, 0), comm.Ireduce(l, &sum, mpi.Sum, 0))
	if err != nil || comm.Rank() != 0 {
		return err
	}
	for e, name := range names {
		fmt.Printf("%-9s max %.4f s, mean %.4f s\n", name, most[e], sum[e]/float64(comm.Size()))
	}
	return nil
}
