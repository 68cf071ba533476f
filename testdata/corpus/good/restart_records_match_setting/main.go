// The root deals out the records of a restart file, which holds as many as the setting says.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type body struct{ X, V float64 }

var bodies = flag.Int("bodies", 8, "number of bodies, as in the restart file")

func load(path string) ([]body, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var saved struct{ Bodies []body }
	err = json.Unmarshal(data, &saved)
	return saved.Bodies, err
}

func share(n, rank, size int) int { return (rank+1)*n/size - rank*n/size }

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(c *mpi.Comm) error {
	var all []float64
	var counts []int
	var err error
	if c.Rank() == 0 {
		var records []body
		records, err = load("restart.json")
		for _, b := range records {
			all = append(all, b.X, b.V)
		}
		for r := range c.Size() {
			counts = append(counts, 2*share(*bodies, r, c.Size()))
		}
	}
	if err := c.Agree(err); err != nil {
		return err
	}
	mine := make([]float64, 2*share(*bodies, c.Rank(), c.Size()))
	if err := c.Scatterv(all, counts, mine, 0); err != nil {
		return err
	}
	fmt.Println(mine)
	return nil
}
