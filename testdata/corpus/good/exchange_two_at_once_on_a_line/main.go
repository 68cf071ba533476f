// Two exchanges start in either order, with ProcNull at the ends and one tag for two transfers.
package main

import (
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	env, err := mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	if err := run(env); err != nil {
		log.Fatal(err)
	}
}

func run(env *mpi.Env) error {
	world := env.World()
	left, right := world.Rank()-1, world.Rank()+1
	if left < 0 {
		left = mpi.ProcNull
	}
	if right == world.Size() {
		right = mpi.ProcNull
	}
	cells := make([]int, 12)
	own, err := world.Dup()
	if err != nil {
		return err
	}
	first, err := mpi.NewExchange(own,
		mpi.SendTo(cells[0:1], right, 0), mpi.SendTo(cells[0:3], right, 0),
		mpi.RecvFrom(cells[3:4], left, 0), mpi.RecvFrom(cells[4:7], left, 0))
	if err != nil {
		return err
	}
	defer first.Free()
	own.Free()
	second, err := mpi.NewExchange(world,
		mpi.SendTo(mpi.Indexed(cells, []int{0, 0, 2}), left, 0), mpi.RecvFrom(mpi.Indexed(cells, []int{11, 7, 9}), right, 0))
	if err != nil {
		return err
	}
	defer second.Free()
	if world.Rank()%2 == 1 {
		first, second = second, first
	}
	a, b := first.Start(), second.Start()
	cells[8], cells[10] = cells[1], cells[2]
	if err := mpi.WaitAll(a, b); err != nil {
		return err
	}
	return env.Finalize()
}
