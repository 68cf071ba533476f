// Only the first element is cleared.
package main

import (
	"fmt"
	"math/rand/v2"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func barriers(c *mpi.Comm, n int) {
	for range n { // BUG: collective
		if err := c.Barrier(); err != nil { // BUG: collective
			panic(err)
		}
	}
}

type pair struct{ local, shared int }

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		scratch := []int{c.Rank(), c.Rank() + 1}
		clear(scratch[:1])        // BUG: collective
		barriers(c, scratch[1]+1) // BUG: collective
		scratch[0] = rand.Int()
		copy(scratch, []int{2, 1})
		barriers(c, scratch[0])
		p := pair{shared: rand.IntN(4), local: len(os.Args)}
		p.local, p.shared = p.shared, p.local
		q := p
		barriers(c, q.shared)
		m := map[string]int{"rank": c.Rank(), "steps": 2}
		barriers(c, m["steps"])
		delete(m, "rank")
		barriers(c, len(m))
		barriers(c, len(fmt.Sprintf("%s", "ab")))
		barriers(c, cap(make([]int, c.Rank()%2, 2)))
		barriers(c, min(c.Rank()+2, 2))
		barriers(c, c.Rank()/c.Size())
		return nil
	})
}
