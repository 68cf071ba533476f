// The time loop starts from a value that replay has lost track of, and its halo has the tags swapped.
package main

import (
	"reflect"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type clock struct {
	Owner int
	Start float64
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		left, right := (c.Rank()+c.Size()-1)%c.Size(), (c.Rank()+1)%c.Size()
		u := make([]float64, 4)
		for now := reflect.ValueOf(clock{Owner: c.Rank()}).Field(1).Float(); now < 1; {
			dt, err := mpi.AllreduceValue(c, 0.25+u[0], mpi.Min)
			if err != nil {
				return err
			}
			if err := mpi.WaitAll( // BUG: deadlock
				c.Irecv(&u[0], left, 0), c.Irecv(&u[3], right, 1), // BUG: deadlock
				c.Isend(&u[1], left, 0), c.Isend(&u[2], right, 1), // BUG: deadlock
			); err != nil {
				return err
			}
			now += dt
		}
		return nil
	})
}
