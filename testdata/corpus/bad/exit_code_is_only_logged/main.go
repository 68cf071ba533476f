//corpus:unseen

// A rank without input skips the reduction and finalizes.
package main

import (
	"fmt"
	"log"
	"log/slog"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func readInput(rank int) ([]byte, bool) {
	data, err := os.ReadFile(fmt.Sprint("input", rank))
	return data, err == nil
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
