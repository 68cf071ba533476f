// Errors go through helpers that end the job.
package main

import (
	"log"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func must[T any](v T, err error) T { check(err); return v }
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
func load(c *mpi.Comm) (int, error) {
	info, err := os.Stat(".")
	if err != nil {
		return 0, err
	}
	return mpi.AllreduceValue(c, len(info.Name()), mpi.Max)
}
func main() {
	env := must(mpi.Init())
	defer func() { check(env.Finalize()) }()
	for range must(load(env.World())) {
		check(env.World().Barrier())
	}
}
