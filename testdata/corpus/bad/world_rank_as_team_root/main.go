// The last rank of the world is out of range in a team of half the size.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	team, err := world.Split(world.Rank()%2, 0)
	if err != nil {
		return err
	}
	defer team.Free()
	seed := 1
	return team.Bcast(&seed, world.Size()-1) // BUG: argument
}
