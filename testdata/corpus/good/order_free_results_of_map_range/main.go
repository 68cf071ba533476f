// Sums, maxima and searches over a map don't depend on its order.
package main

import (
	"os"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		levels := map[string]int{"coarse": 1, "medium": 2, "fine": 3}
		for _, arg := range os.Args[1:] {
			levels[arg] = len(arg)
		}
		total, deepest, anyFine := 0, 0, false
		for name, n := range levels {
			total += n
			if n > deepest {
				deepest = n
			}
			if strings.HasPrefix(name, "fine") {
				anyFine = true
			}
		}
		for range total + deepest {
			if err := c.Barrier(); err != nil {
				return err
			}
		}
		if anyFine {
			return c.BarrierTag("fine")
		}
		return nil
	})
}
