// Workers receive only tasks, so nothing takes the message that stops them.
package main

import (
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

const (
	tagTask = iota
	tagStop
)

func run(c *mpi.Comm) error {
	for x := 0.0; c.Rank() != 0; {
		st, err := c.Recv(&x, 0, tagTask) // BUG: deadlock
		if err != nil || st.Tag == tagStop {
			return err
		}
	}
	for w := 1; w < c.Size(); w++ {
		x := math.Sin(float64(time.Now().UnixNano()))
		for math.Abs(x) > 0.25*float64(len(strconv.Itoa(os.Getpid()))) || rand.Float64()*x > 0.1 {
			if err := c.Send(x, w, tagTask); err != nil {
				return err
			}
			x /= 2
		}
		if err := c.Send(0.0, w, tagStop); err != nil { // BUG: deadlock
			return err
		}
	}
	return nil
}
