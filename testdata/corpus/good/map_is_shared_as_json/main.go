// The root keeps its map and the others decode the same map from its JSON, so all ranks run the same number of rounds.
package main

import (
	"encoding/json"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// share gives every rank the root's value.
func share[T any](c *mpi.Comm, v T, root int) (T, error) {
	var data []byte
	var err error
	if c.Rank() == root {
		data, err = json.Marshal(v)
	}
	if err = c.Agree(err); err != nil {
		return v, err
	}
	if err = c.Bcast(&data, root); err != nil {
		return v, err
	}
	if c.Rank() == root {
		return v, nil
	}
	var out T
	err = json.Unmarshal(data, &out)
	return out, err
}

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		var opts map[string]int
		if world.Rank() == 0 {
			opts = map[string]int{"trees": 4}
		}
		opts, err := share(world, opts, 0)
		if err != nil {
			return err
		}
		for i := 0; i < opts["trees"]; i++ {
			loss, err := mpi.AllreduceValue(world, 1/float64(i+1), mpi.Sum)
			if err != nil {
				return err
			}
			if world.Rank() == 0 {
				fmt.Println(loss)
			}
		}
		return nil
	})
}
