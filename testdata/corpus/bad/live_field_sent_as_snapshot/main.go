//corpus:unseen

// The live field is sent, and changes while it is in flight.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	tagFrame = 10
	tagDone  = 11
)

func serve(world *mpi.Comm) error {
	var frame []float32
	for clients := world.Size() - 1; clients > 0; {
		status, err := world.Recv(&frame, mpi.AnySource, mpi.AnyTag)
		if err != nil {
			return err
		}
		switch status.Tag {
		case tagDone:
			clients--
		case tagFrame:
			fmt.Println(status.Source, len(frame))
		default:
			return fmt.Errorf("unexpected tag %d", status.Tag)
		}
	}
	return nil
}

func compute(world, team *mpi.Comm) error {
	server := world.Size() - 1
	field, snapshot := make([]float32, 100), make([]float32, 100)
	var writing *mpi.Request
	for step := range 30 {
		field[step] += 1                                                      // BUG: inflight
		if err := team.Allreduce(field[:1], field[:1], mpi.Sum); err != nil { // BUG: inflight
			return err
		}
		if step%7 == 0 {
			if _, err := writing.Wait(); err != nil {
				return err
			}
			copy(snapshot, field)                          // BUG: inflight
			writing = world.Isend(field, server, tagFrame) // BUG: inflight
		}
	}
	if _, err := writing.Wait(); err != nil {
		return err
	}
	return world.Send([]float32(nil), server, tagDone)
}

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		isServer := world.Rank() == world.Size()-1
		team, err := world.Split(map[bool]int{true: 1}[isServer], 0)
		if err != nil {
			return err
		}
		defer team.Free()
		if isServer {
			return serve(world)
		}
		return compute(world, team) // BUG: inflight
	})
}
