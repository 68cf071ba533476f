//corpus:unseen

// Agree is called only where there was an error.
package main

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func guarded(c *mpi.Comm, f func()) {
	defer func() {
		if r := recover(); r != nil {
			log.Printf("rank %d: %v", c.Rank(), r)
			c.Abort(70)
		}
	}()
	f()
}

func convert(f func()) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v", r)
		}
	}()
	f()
	return nil
}

func finishTogether(c *mpi.Comm) (err error) {
	defer func() { // BUG: collective
		if err != nil { // BUG: collective
			err = c.Agree(err) // BUG: collective
		}
	}()
	if _, err := os.Stat(fmt.Sprint("input", c.Rank())); err != nil {
		return err
	}
	if rand.IntN(2) == 0 {
		return nil
	}
	return errors.New("local trouble")
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		step := func() {
			if rand.Float64() > 1 {
				panic("impossible")
			}
			if err := c.Barrier(); err != nil {
				panic(err)
			}
		}
		guarded(c, step)
		if err := convert(step); err != nil {
			return err
		}
		if err := finishTogether(c); err != nil { // BUG: collective
			return c.BarrierTag("fallback") // BUG: collective
		}
		return c.BarrierTag("normal") // BUG: collective
	})
}
