// A rank that leaves the loop early prints why and goes on.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func verify(c *mpi.Comm, got, want int) {
	if got == want {
		return
	}
	fmt.Fprintf(os.Stderr, "rank %d: got %d, want %d\n", c.Rank(), got, want)
	c.Abort(1)
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Panicln(err)
	}
	return v
}

func rounds(c *mpi.Comm) (failures []error) {
	left := (c.Rank() + c.Size() - 1) % c.Size()
	for i := range 3 {
		var got [2]int
		status := must(c.Sendrecv([]int{c.Rank(), rand.IntN(10)}, (c.Rank()+1)%c.Size(), i, &got, mpi.AnySource, i))
		verify(c, status.Source, left)
		if got[0] == 1 { // BUG: collective
			failures = append(failures, fmt.Errorf("round %d: %d", i, got[1]))
			break // BUG: collective
		}
		must(0, c.Barrier()) // BUG: collective
	}
	return failures
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if failures := rounds(c); len(failures) > 0 { // BUG: collective
			fmt.Println(failures) // BUG: collective
		}
		return c.Barrier() // BUG: collective
	})
}
