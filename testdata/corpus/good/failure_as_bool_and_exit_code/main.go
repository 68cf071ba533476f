// Local failures travel as a bool and then as an exit code.
package main

import (
	"log/slog"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func readInput(rank int) ([]byte, bool) {
	data, err := os.ReadFile(os.Args[0])
	return data, err == nil && rank >= 0
}

func work(c *mpi.Comm) int {
	data, ok := readInput(c.Rank())
	if !ok {
		slog.Error("no input", "rank", c.Rank())
		return 3
	}
	if _, err := mpi.AllreduceValue(c, len(data), mpi.Max); err != nil {
		return 4
	}
	return 0
}

func main() {
	env, err := mpi.Init()
	if err != nil {
		panic(err)
	}
	if code := work(env.World()); code != 0 {
		os.Exit(code)
	}
	if err := env.Finalize(); err != nil {
		panic(err)
	}
}
