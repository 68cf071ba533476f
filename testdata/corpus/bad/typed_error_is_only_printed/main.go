//corpus:unseen

// A local failure is printed, and the rank goes on to the barrier.
package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type stepError struct {
	step  int
	cause error
}

func (e *stepError) Error() string { return fmt.Sprintf("step %d: %v", e.step, e.cause) }

type stickyComm struct {
	comm *mpi.Comm
	err  error
}

func (s *stickyComm) sum(v *float64) {
	if s.err == nil { // BUG: collective
		s.err = s.comm.Allreduce(v, v, mpi.Sum) // BUG: collective
	}
}

func (s *stickyComm) check(v float64) {
	if s.err == nil && (math.IsNaN(v) || v > 1e300) {
		s.err = errors.New("blew up")
	}
}

func simulate(c *mpi.Comm) *stepError {
	s := stickyComm{comm: c}
	for step := range 4 {
		mass, energy := rand.Float64(), rand.Float64()
		s.check(mass)
		s.sum(&mass)   // BUG: collective
		s.sum(&energy) // BUG: collective
		if s.err != nil {
			return &stepError{step, s.err}
		}
	}
	return nil
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if failure := simulate(c); failure != nil { // BUG: collective
			fmt.Fprintln(os.Stderr, failure)

		}
		return c.Barrier() // BUG: collective
	})
}
