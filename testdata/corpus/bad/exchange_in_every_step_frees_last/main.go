// Each step plans an exchange, and only the last is freed.
//
//corpus:unseen
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	out, in := []int{rank}, []int{0}
	var x *mpi.Exchange
	for range 10 {
		var err error
		x, err = mpi.NewExchange(world, mpi.SendTo(out, right, 0), mpi.RecvFrom(in, left, 0)) // BUG: lifecycle
		if err != nil {
			return err
		}
		if err := x.Run(); err != nil {
			return err
		}
	}
	return x.Free()
}
