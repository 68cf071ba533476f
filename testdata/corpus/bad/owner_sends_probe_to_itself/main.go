// Rank 0 sends the probes that it owns to itself.
//
//corpus:run 3 12
package main

import (
	"fmt"
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	var cells []int
	for _, word := range os.Args[1:] {
		n, err := strconv.Atoi(word)
		if err != nil || n < 0 {
			return fmt.Errorf("%q is no cell", word)
		}
		cells = append(cells, n)
	}
	for i, cell := range cells {
		reading, owner := float64(c.Rank()), cell/8%c.Size()
		var err error
		switch {
		case c.Rank() == owner:
			err = c.Send(reading, 0, i) // BUG: deadlock
		case c.Rank() == 0:
			_, err = c.Recv(&reading, owner, i)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
