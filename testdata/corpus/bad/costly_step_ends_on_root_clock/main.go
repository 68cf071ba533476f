// Only the root looks at the clock, in a loop whose trips are too costly to replay many of.
package main

import (
	"math"
	"os"
	"strconv"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func cell(i int) int  { return (i*i + 3*i + 1) % 7 }
func row(i int) int   { return cell(i) + cell(i+1) + cell(i+2) + cell(i+3) + cell(i+4) + cell(i+5) }
func plane(i int) int { return row(i) + row(i+1) + row(i+2) + row(i+3) + row(i+4) + row(i+5) }
func block(i int) int {
	return plane(i) + plane(i+1) + plane(i+2) + plane(i+3) + plane(i+4) + plane(i+5)
}
func patch(i int) int {
	return block(i) + block(i+1) + block(i+2) + block(i+3) + block(i+4) + block(i+5)
}

//corpus:env END=1e9
//corpus:unseen
func main() {
	mpi.Main(func(c *mpi.Comm) error {
		end, _ := strconv.ParseFloat(os.Getenv("END"), 64)
		start := time.Now()
		for now := 0.0; now < math.Min(end, 50); { // BUG: collective
			cells := patch(0) + patch(1) + patch(2) + patch(3)
			dt, err := mpi.AllreduceValue(c, float64(cells)/1000, mpi.Min) // BUG: collective
			if err != nil {
				return err
			}
			if now += dt; c.Rank() == 0 && time.Since(start) > time.Minute { // BUG: collective
				break
			}
		}
		return c.Barrier() // BUG: collective
	})
}
