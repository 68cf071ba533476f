// Only the root reads the restart time, which bounds a loop with a reduction.
package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const end, dt = 1.0, 0.125

func restartTime(path string) (float64, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(string(data)), 64)
}

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	var t float64
	var err error
	if c.Rank() == 0 {
		t, err = restartTime("restart.txt")
	}
	if err := c.Agree(err); err != nil {
		return err
	}
	for ; t < end; t += dt { // BUG: collective
		mass, err := mpi.AllreduceValue(c, 1+t, mpi.Sum) // BUG: collective
		if err != nil {
			return err
		}
		fmt.Println(t, mass)
	}
	return nil
}
