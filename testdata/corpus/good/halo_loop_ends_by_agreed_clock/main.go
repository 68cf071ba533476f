// A loop with a halo exchange ends when any rank's time is up.
package main

import (
	"flag"
	"fmt"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var budget = flag.Duration("budget", 20*time.Millisecond, "how long to run")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(c *mpi.Comm) error {
	right, left := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
	u := float64(c.Rank())
	start := time.Now()
	for {
		elapsed, err := mpi.AllreduceValue(c, time.Since(start), mpi.Max)
		if err != nil {
			return err
		}
		if elapsed >= *budget {
			break
		}
		var ghost float64
		if _, err := c.Sendrecv(u, right, 0, &ghost, left, 0); err != nil {
			return err
		}
		u = (u + ghost) / 2
	}
	fmt.Println(u)
	return nil
}
