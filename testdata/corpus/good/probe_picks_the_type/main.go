// The tag that Probe reports selects the type to receive.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if rank := world.Rank(); rank%2 == 1 {
		return world.Send(int32(rank), 0, 1)
	} else if rank > 0 {
		return world.Send(make([]float64, rank), 0, 2)
	}
	for range world.Size() - 1 {
		status, err := world.Probe(mpi.AnySource, mpi.AnyTag)
		if err != nil {
			return err
		}
		var buf any = new(int32)
		if status.Tag == 2 {
			buf = make([]float64, status.Count)
		}
		if _, err := world.Recv(buf, status.Source, status.Tag); err != nil {
			return err
		}
	}
	return nil
}
