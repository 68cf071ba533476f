// Each rank stops at the root of its own upper end.
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var limit = flag.Int("limit", 1000, "sieve up to here")

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		n := *limit
		lo, hi := 2+c.Rank()*(n-1)/c.Size(), 2+(c.Rank()+1)*(n-1)/c.Size()
		if first := 2 + (n-1)/c.Size(); first*first <= n {
			if c.Rank() == 0 {
				fmt.Println("too many ranks")
			}
			return nil
		}
		marked := make([]bool, hi-lo)
		for prime := 2; prime*prime < hi; { // BUG: collective
			for m := max(prime*prime, (lo+prime-1)/prime*prime); m < hi; m += prime {
				marked[m-lo] = true
			}
			if c.Rank() == 0 {
				for prime++; marked[prime-lo]; prime++ {
				}
			}
			if err := c.Bcast(&prime, 0); err != nil { // BUG: collective
				return err
			}
		}
		count := 0
		for _, m := range marked {
			if !m {
				count++
			}
		}
		return c.Reduce(count, &count, mpi.Sum, 0) // BUG: collective
	})
}
