// Rank 0 broadcasts two lists as JSON, and the others decode both afterwards. All ranks then hold the same lists.
package main

import (
	"encoding/json"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }
func share(c *mpi.Comm, v any) (data []byte, err error) {
	if c.Rank() == 0 {
		if data, err = json.Marshal(v); err != nil {
			return nil, err
		}
	}
	err = c.Bcast(&data, 0)
	return data, err
}
func run(c *mpi.Comm) error {
	var inputs, outputs []string
	if c.Rank() == 0 {
		inputs, outputs = []string{"a", "b", "c"}, []string{"x"}
	}
	in, err := share(c, inputs)
	if err != nil {
		return err
	}
	out, err := share(c, outputs)
	if err != nil {
		return err
	}
	if c.Rank() != 0 {
		if err := json.Unmarshal(in, &inputs); err != nil {
			return err
		}
		if err := json.Unmarshal(out, &outputs); err != nil {
			return err
		}
	}
	for range inputs {
		if err := c.Barrier(); err != nil {
			return err
		}
	}
	return nil
}
