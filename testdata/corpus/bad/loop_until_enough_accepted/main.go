//corpus:unseen

// The loop runs until this rank has accepted enough moves.
package main

import (
	"fmt"
	"math/rand/v2"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type tags struct{ next int }

func (t *tags) take() int {
	t.next++
	return t.next
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		var t tags
		accepted, rejected := 0, 0
		for accepted < 4+len(os.Args) { // BUG: collective
			if rand.Float64() < 0.5 {
				accepted++
			} else {
				rejected++
			}
			if _, err := mpi.AllreduceValue(c, accepted, mpi.Sum); err != nil { // BUG: collective
				return err
			}
		}
		for step := 0; step < 4; {
			if rand.IntN(2) == 0 {
				fmt.Println("heads")
				step++
			} else {
				step += 1
			}
			tag := t.take()
			var got int
			if _, err := c.Sendrecv(step, (c.Rank()+1)%c.Size(), tag, &got, (c.Rank()+c.Size()-1)%c.Size(), tag); err != nil {
				return err
			}
			if err := c.Barrier(); err != nil {
				return err
			}
		}
		return nil
	})
}
