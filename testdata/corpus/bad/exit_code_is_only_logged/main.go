//corpus:unseen

// A rank without input skips the reduction and finalizes.
package main

import (
	"log"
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
	if !ok { // BUG: collective
		slog.Error("no input", "rank", c.Rank())
		return 3 // BUG: collective
	}
	if _, err := mpi.AllreduceValue(c, len(data), mpi.Max); err != nil { // BUG: collective
		return 4 // BUG: collective
	}
	return 0
}

func main() {
	env, err := mpi.Init()
	if err != nil {
		panic(err)
	}
	if code := work(env.World()); code != 0 { // BUG: collective
		log.Print(code) // BUG: collective
	}
	if err := env.Finalize(); err != nil { // BUG: collective
		panic(err)
	}
}
