// A counter that is read, changed and written back.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

type counter struct{ w *mpi.Window[int64] }

func (c counter) next() (int64, error) {
	if err := c.w.RLock(0); err != nil { // BUG: window
		return 0, err
	}
	defer c.w.Unlock(0)
	var v [1]int64
	if err := c.w.Get(v[:], 0, 0); err != nil { // BUG: window
		return 0, err
	}
	if err := c.w.Flush(0); err != nil {
		return 0, err
	}
	return v[0], c.w.Put([]int64{v[0] + 1}, 0, 0) // BUG: window
}

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[int64](world, 1)
	check(err)
	for range 3 {
		ticket, err := counter{w}.next()
		check(err)
		fmt.Println(ticket)
	}
	return w.Free()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
