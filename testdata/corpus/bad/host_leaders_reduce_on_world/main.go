// Only the leaders of hosts call a collective of the world.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	host, err := world.SplitHost()
	if err != nil {
		return err
	}
	color := mpi.Undefined
	if host.Rank() == 0 {
		color = 0
	}
	_, err = world.Split(color, 0)
	if err != nil {
		return err
	}
	total := 1
	if err := host.Allreduce(mpi.InPlace, &total, mpi.Sum); err != nil {
		return err
	}
	if host.Rank() == 0 {
		if err := world.Allreduce(mpi.InPlace, &total, mpi.Sum); err != nil { // BUG: collective
			return err
		}
		alone, err := world.Self()
		if err != nil {
			return err
		}
		defer alone.Free()
		if err := alone.Bcast(&total, 0); err != nil {
			return err
		}
	}
	return host.Bcast(&total, 0) // BUG: collective
}
