// The root sends a header from an embedded file, and then waits at a barrier alone.
package main

import (
	_ "embed"
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

//go:embed main.go
var deck []byte

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	header := make([]byte, 16)
	if world.Rank() == 0 {
		header = deck[:16]
	}
	if err := world.Bcast(header, 0); err != nil {
		return err
	}
	if len(deck) == 0 {
		return errors.New("no deck")
	}
	if world.Rank() == 0 {
		return world.Barrier() // BUG: collective
	}
	return nil
}
