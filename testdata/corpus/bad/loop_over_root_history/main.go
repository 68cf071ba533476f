// The loop runs until the history, which only the root keeps, is long enough.
package main

import (
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"text/tabwriter"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		var table *tabwriter.Writer
		var history []float64
		if c.Rank() == 0 {
			table = tabwriter.NewWriter(os.Stdout, 0, 8, 1, ' ', 0)
			defer table.Flush()
		} else {
			log.SetOutput(io.Discard)
		}
		var host string
		for attempt := 0; attempt < 3; attempt++ {
			var err error
			if host, err = os.Hostname(); err == nil {
				break
			}
			time.Sleep(time.Millisecond)
		}
		var name [32]byte
		copy(name[:], host)
		names := make([][32]byte, c.Size())
		if err := c.Allgather(&name, names); err != nil {
			return err
		}
		nodes := map[[32]byte][]int{}
		for r, n := range names {
			nodes[n] = append(nodes[n], r)
		}
		for i := 0; len(history) < 2 && i < 4*len(nodes); i++ { // BUG: collective
			var sum float64
			if err := c.Reduce(rand.Float64(), &sum, mpi.Sum, 0); err != nil { // BUG: collective
				return err
			}
			if table == nil {
				continue
			}
			if history = append(history, sum); len(history) > 1 && sum > history[0] {
				fmt.Fprintf(table, "%g\trising\n", sum)
				continue
			}
			log.Println(sum)
		}
		return c.Barrier() // BUG: collective
	})
}
