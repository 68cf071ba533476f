// Each rank in turn broadcasts its names as JSON, so all ranks end with the same merged list and reduce once for each name.
package main

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func bcastJSON[T any](c *mpi.Comm, v *T, root int) error {
	var raw []byte
	if c.Rank() == root {
		var err error
		if raw, err = json.Marshal(v); err != nil {
			return err
		}
	}
	n, err := mpi.BcastValue(c, len(raw), root)
	if err != nil {
		return err
	}
	if c.Rank() == root {
		return c.Bcast(raw, root)
	}
	raw = make([]byte, n)
	if err := c.Bcast(raw, root); err != nil {
		return err
	}
	return json.Unmarshal(raw, v)
}

func main() { mpi.Main(run) }

func run(w *mpi.Comm) error {
	var mine, all []string
	for i := range 2 + w.Rank() {
		mine = append(mine, fmt.Sprint("wall", i+w.Rank()))
	}
	for root := range w.Size() {
		var names []string
		if root == w.Rank() {
			names = mine
		}
		if err := bcastJSON(w, &names, root); err != nil {
			return err
		}
		all = append(all, names...)
	}
	slices.Sort(all)
	for _, name := range slices.Compact(all) {
		n, err := mpi.AllreduceValue(w, slices.Contains(mine, name), mpi.And)
		if err != nil {
			return err
		}
		if w.Rank() == 0 {
			fmt.Println(name, "on all ranks:", n)
		}
	}
	return nil
}
