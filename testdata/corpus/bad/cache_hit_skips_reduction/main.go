// A getter caches its reduction, and only the root clears the cache.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

type mesh struct {
	c     *mpi.Comm
	cache map[string]int
}

func (m *mesh) cells() int {
	if n, ok := m.cache["cells"]; ok { // BUG: collective
		return n // BUG: collective
	}
	n, _ := mpi.AllreduceValue(m.c, 10, mpi.Sum) // BUG: collective
	m.cache["cells"] = n
	return n
}
func run(world *mpi.Comm) error {
	m := &mesh{world, map[string]int{}}
	fmt.Println(m.cells())
	if world.Rank() == 0 { // BUG: collective
		clear(m.cache) // BUG: collective
	}
	fmt.Println(m.cells()) // BUG: collective
	return nil
}
