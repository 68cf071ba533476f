// Ranks are grouped by a hash of the host's name, and the leaders get a communicator.
package main

import (
	"fmt"
	"hash/fnv"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func hierarchy(world *mpi.Comm) (node, leaders *mpi.Comm, err error) {
	host, err := os.Hostname()
	if err != nil {
		return nil, nil, err
	}
	h := fnv.New32a()
	h.Write([]byte(host))
	if node, err = world.Split(int(h.Sum32()>>1), world.Rank()); err != nil {
		return nil, nil, err
	}
	color := mpi.Undefined
	if node.Rank() == 0 {
		color = 0
	}
	leaders, err = world.Split(color, world.Rank())
	return node, leaders, err
}

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		node, leaders, err := hierarchy(world)
		if err != nil {
			return err
		}
		defer node.Free()
		defer leaders.Free()
		var total int
		if err := node.Reduce(1, &total, mpi.Sum, 0); err != nil {
			return err
		}
		if node.Rank() == 0 {
			if err := leaders.Allreduce(&total, &total, mpi.Sum); err != nil {
				return err
			}
		}
		if err := node.Bcast(&total, 0); err != nil {
			return err
		}
		if total != world.Size() {
			return fmt.Errorf("counted %d ranks", total)
		}
		return nil
	})
}
