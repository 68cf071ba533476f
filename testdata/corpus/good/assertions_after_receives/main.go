// Received data is checked, and a failed check ends the job by several routes.
package main

import (
	"errors"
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
		if got[1] > 10 {
			failures = append(failures, fmt.Errorf("round %d: %d", i, got[1]))
			break
		}
		must(0, c.Barrier())
	}
	return failures
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if failures := rounds(c); len(failures) > 0 {
			return errors.Join(failures...)
		}
		return c.Barrier()
	})
}
