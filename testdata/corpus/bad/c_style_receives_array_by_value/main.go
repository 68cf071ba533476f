//corpus:unseen

// The array is passed by value.
package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const maxLen = 100

func main() {
	env, _ := mpi.Init()
	defer env.Finalize()
	c := env.World()
	rank, size := c.Rank(), c.Size()
	if size < 2 {
		return
	}
	var numbers [maxLen]int32
	switch rank {
	case 0:
		n := rand.IntN(maxLen)
		c.Send(numbers[:n], 1, 0)   // BUG: buftype
		c.Send(numbers[:n/2], 1, 1) // BUG: buftype
	case 1:
		status, _ := c.Recv(numbers, 0, 0) // BUG: buftype
		fmt.Println(status.Count)
		status, _ = c.Probe(0, 1)
		exact := make([]int32, status.Count)
		c.Recv(exact, status.Source, status.Tag)
	}
	c.Barrier()
}
