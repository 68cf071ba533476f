// Ranks sample until a nonblocking reduction, polled between batches, says that the estimate is good enough.
package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"runtime"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type tally struct {
	hits, trials int64
}

func (t *tally) sample(n int) {
	for range n {
		if x, y := rand.Float64(), rand.Float64(); x*x+y*y < 1 {
			t.hits++
		}
		t.trials++
	}
}

type estimator struct {
	comm     *mpi.Comm
	local    tally
	snapshot [2]int64
	global   [2]int64
}

func (e *estimator) round() (enough bool, err error) {
	e.snapshot = [2]int64{e.local.hits, e.local.trials}
	req := e.comm.Iallreduce(&e.snapshot, &e.global, mpi.Sum)
	for {
		e.local.sample(100)
		_, done, err := req.Test()
		if err != nil {
			return false, err
		}
		if done {
			return e.global[1] >= 50_000, nil
		}
		runtime.Gosched()
	}
}

func retry(attempts int, f func() error) (err error) {
	for range attempts {
		if err = f(); err == nil {
			return nil
		}
	}
	return err
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	e := &estimator{comm: world}
	return retry(3, func() error {
		for enough := false; !enough; {
			var err error
			enough, err = e.round()
			if err != nil {
				log.Fatal(err)
			}
		}
		if pi := 4 * float64(e.global[0]) / float64(e.global[1]); math.Abs(pi-math.Pi) > 0.1 {
			return fmt.Errorf("pi is not %v", pi)
		}
		return nil
	})
}
