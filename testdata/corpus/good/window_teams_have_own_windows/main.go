// Each team gathers at its first rank.
package main

import (
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	team, err := world.Split(world.Rank()%2, 0)
	check(err)
	w, err := mpi.NewWindow[int](team, team.Size())
	check(err)
	check(w.Fence())
	check(w.Put([]int{world.Rank()}, 0, team.Rank()))
	check(w.Fence())
	if team.Rank() == 0 && w.Local()[0] != world.Rank() {
		return fmt.Errorf("got %v", w.Local())
	}
	return errors.Join(w.Free(), team.Free())
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
