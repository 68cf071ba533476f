// Errors pass through wrappers, a sticky field and a typed error, and always end the job.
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
	if s.err == nil {
		s.err = s.comm.Allreduce(v, v, mpi.Sum)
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
		s.sum(&mass)
		s.sum(&energy)
		if s.err != nil {
			return &stepError{step, s.err}
		}
	}
	return nil
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if failure := simulate(c); failure != nil {
			fmt.Fprintln(os.Stderr, failure)
			c.Abort(2)
		}
		return c.Barrier()
	})
}
