// Every rank names itself as the root, after the ranks have agreed to go on.
package main

import (
	"cmp"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func peak(c *mpi.Comm) error {
	mine := mpi.Loc[float64]{Value: rand.Float64(), Rank: c.Rank()}
	if _, err := mpi.AllreduceValue(c, mine, mpi.MaxLoc); err != nil {
		return err
	}
	return c.Bcast(&mine.Value, mine.Rank) // BUG: collective
}

func main() {
	start := time.Now()
	limit, _ := strconv.ParseFloat(cmp.Or(os.Getenv("LIMIT"), "3600"), 64)
	mpi.Main(func(c *mpi.Comm) error {
		for step := range 10 {
			if step%2 == 0 {
				late, err := mpi.AllreduceValue(c, time.Since(start).Seconds() > limit, mpi.Or)
				if err != nil {
					return err
				}
				if late {
					break
				}
			}
			if step%3 == 0 {
				if err := peak(c); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
