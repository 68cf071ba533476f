// A rank tells its neighbour the length of a list, and both skip the message if it is empty.
package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	right, left := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
	leaving := map[int][]float64{}
	for range 4 {
		if x := rand.Float64(); x > 0.8 {
			leaving[right] = append(leaving[right], x)
		}
	}
	out := leaving[right]
	var n int
	if _, err := c.Sendrecv(len(out), right, 0, &n, left, 0); err != nil {
		return err
	}
	in := make([]float64, n)
	var pending []*mpi.Request
	if len(in) > 0 {
		pending = append(pending, c.Irecv(in, left, 1))
	}
	if len(out) > 0 {
		pending = append(pending, c.Isend(out, right, 1))
	}
	if err := mpi.WaitAll(pending...); err != nil {
		return err
	}
	fmt.Println(in)
	return nil
}
