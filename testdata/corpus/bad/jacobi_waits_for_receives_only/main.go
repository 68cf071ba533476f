// Only the receives are waited for.
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	n := 64
	if len(os.Args) > 1 {
		var err error
		if n, err = strconv.Atoi(os.Args[1]); err != nil {
			log.Fatal(err)
		}
	}
	mpi.Main(func(c *mpi.Comm) error { return solve(c, n) })
}

func solve(c *mpi.Comm, n int) error {
	rank, size := c.Rank(), c.Size()
	if n < size {
		return fmt.Errorf("%d points are too few for %d ranks", n, size)
	}
	local := n / size
	if rank < n%size {
		local++
	}
	u, next := make([]float64, local+2), make([]float64, local+2)
	left, right := rank-1, rank+1
	if rank == 0 {
		left, u[0], next[0] = mpi.ProcNull, 1, 1
	}
	if right == size {
		right = mpi.ProcNull
	}
	for iter := 0; iter < 10000; iter++ {
		reqs := []*mpi.Request{
			c.Irecv(&u[0], left, 0),        // BUG: request
			c.Irecv(&u[local+1], right, 1), // BUG: request
			c.Isend(&u[1], left, 1),        // BUG: request
			c.Isend(&u[local], right, 0),   // BUG: request
		}
		for i := 2; i < local; i++ {
			next[i] = (u[i-1] + u[i+1]) / 2
		}
		if err := mpi.WaitAll(reqs[:2]...); err != nil { // BUG: request
			return err
		}
		next[1] = (u[0] + u[2]) / 2
		next[local] = (u[local-1] + u[local+1]) / 2
		change := 0.0
		for i := 1; i <= local; i++ {
			change = math.Max(change, math.Abs(next[i]-u[i]))
		}
		u, next = next, u
		if iter%10 != 0 {
			continue
		}
		worst, err := mpi.AllreduceValue(c, change, mpi.Max)
		if err != nil {
			return err
		}
		if worst < 1e-2 {
			break
		}
	}
	return nil
}
