// This program builds only after mpigen has written its wrappers.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

//mpi:scope Tally
type tally struct {
	Total int `mpi:"allreduce,op=sum"`
}

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		t, err := NewTally(world)
		if err != nil {
			return err
		}
		total, err := t.AllreduceTotal(t.Rank())
		if err == nil && t.Rank() == 0 {
			fmt.Println("the ranks add up to", total)
		}
		return err
	})
}
