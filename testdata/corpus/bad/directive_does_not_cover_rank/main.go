// The count adds the rank to what is declared uniform.
package main

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func frames() int {
	//mpivet:uniform all ranks see the same binary
	info, err := os.Stat(os.Args[0])
	if err != nil {
		return 0
	}
	return int(info.Size()%3) + 1
}

//mpivet:uniform the launcher gives all ranks one environment
func debugging() bool {
	_, err := os.Stat(os.Getenv("DEBUG_FILE"))
	return err == nil
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		for range frames() + c.Rank() { // BUG: collective
			if err := c.Barrier(); err != nil { // BUG: collective
				return err
			}
		}
		if debugging() {
			return c.BarrierTag("debug")
		}
		return nil
	})
}
