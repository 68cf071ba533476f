package bench

import (
	"fmt"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	tInit = iota
	tSolve
	tNorm
	tLast
)

var timerNames = [tLast]string{"makea", "conjg", "norm"}

type timers struct {
	since [tLast]time.Time
	total [tLast]float64
}

func (t *timers) start(i int) { t.since[i] = time.Now() }
func (t *timers) stop(i int)  { t.total[i] += time.Since(t.since[i]).Seconds() }

// report prints the least, greatest and mean time of each section.
func (t *timers) report(comm *mpi.Comm) error {
	var stats [3][tLast]float64
	for k, op := range []mpi.Op{mpi.Min, mpi.Max, mpi.Sum} {
		if err := comm.Reduce(t.total[:], stats[k][:], op, 0); err != nil {
			return err
		}
	}
	if comm.Rank() != 0 {
		return nil
	}
	fmt.Println(" timer     minimum   maximum   average")
	for i, name := range timerNames {
		fmt.Printf(" %-7s %9.4f %9.4f %9.4f\n", name, stats[0][i], stats[1][i], stats[2][i]/float64(comm.Size()))
	}
	return nil
}
