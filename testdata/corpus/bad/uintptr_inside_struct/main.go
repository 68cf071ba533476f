// A uintptr deep inside an array of structs means nothing in another process.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type handle struct{ Address uintptr }

type block struct {
	Len    int
	Owners [2]handle
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	blocks := make([]block, 4)
	_, err := world.Ibcast(blocks, 0).Wait() // BUG: buftype
	return err
}
