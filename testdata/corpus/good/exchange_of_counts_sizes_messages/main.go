// What an exchange delivers decides the messages that follow.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	counts := []int{rank % 3, 0}
	x, err := mpi.NewExchange(world, mpi.SendTo(mpi.Strided(counts, 1, 1, 2), right, 0), mpi.RecvFrom(mpi.Indexed(counts, []int{1}), left, 0))
	if err != nil {
		return err
	}
	defer x.Free()
	if err := x.Run(); err != nil {
		return err
	}
	var reqs []*mpi.Request
	for i := range counts[0] {
		reqs = append(reqs, world.Isend(i, right, 0))
	}
	for range counts[1] {
		if _, err := world.Recv(new(int), left, 0); err != nil {
			return err
		}
	}
	return mpi.WaitAll(reqs...)
}
