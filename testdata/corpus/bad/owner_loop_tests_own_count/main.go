//corpus:run -n 4 -n 3

// With fewer elements than ranks, a rank with none skips every broadcast.
package main

import (
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func span(n, parts, i int) (lo, hi int) { return n * i / parts, n * (i + 1) / parts }

var n = flag.Int("n", 10, "elements in all")

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		counts := make([]int, c.Size())
		for r := range counts {
			lo, hi := span(*n, c.Size(), r)
			counts[r] = hi - lo
		}
		var whole []float64
		if c.Rank() == 0 {
			whole = make([]float64, *n)
		}
		part := make([]float64, counts[c.Rank()])
		if err := c.Scatterv(whole, counts, part, 0); err != nil {
			return err
		}
		for r, count := range counts {
			if count == 0 || len(part) == 0 { // BUG: collective
				continue // BUG: collective
			}
			first := 0.0
			if r == c.Rank() {
				first = part[0]
			}
			if err := c.Bcast(&first, r); err != nil { // BUG: collective
				return err
			}
		}
		return c.Gatherv(part, whole, counts, 0) // BUG: collective
	})
}
