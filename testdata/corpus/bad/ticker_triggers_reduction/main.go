//corpus:unseen

// The ticker decides when to reduce.
package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		start, ticker := time.Now(), time.NewTicker(time.Millisecond)
		defer ticker.Stop()
		last := start
		for step := 0; ; step++ {
			energy, err := mpi.AllreduceValue(c, rand.Float64(), mpi.Sum)
			if err != nil {
				return err
			}
			select {
			case <-ticker.C: // BUG: collective
				fmt.Println(mpi.AllreduceValue(c, step, mpi.Max)) // BUG: collective
			default:
			}
			if time.Since(last) > time.Second {
				last = time.Now()
				fmt.Println("energy", energy)
			}
			var flags [2]int8
			if c.Rank() == 0 && time.Since(start) > 5*time.Millisecond {
				flags[1] = 1
			}
			if err := c.Bcast(flags[:], 0); err != nil { // BUG: collective
				return err
			}
			if flags[1] != 0 {
				return nil
			}
		}
	})
}
