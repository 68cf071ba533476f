// A step that fails anywhere is retried everywhere with half the time step.
package main

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var errUnstable = errors.New("unstable")

func try(dt float64) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%w: %v", errUnstable, r)
		}
	}()
	if dt*(1+rand.Float64()) > 0.5 {
		panic("negative density")
	}
	return nil
}

func anyFailed(c *mpi.Comm, err error) bool {
	code := 0
	if err != nil {
		code = 1
	}
	if err := c.Allreduce(code, &code, mpi.BitOr); err != nil {
		panic(err)
	}
	return code != 0
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		for t, dt := 0.0, 0.8; t < 2; {
			err := try(dt)
			if anyFailed(c, err) {
				if errors.Is(err, errUnstable) {
					log.Print(err)
				}
				dt /= 2
				continue
			}
			t += dt
		}
		return c.BarrierTag("end")
	})
}
