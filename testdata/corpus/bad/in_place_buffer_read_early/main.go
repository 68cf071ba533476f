// The sum is read before its Wait.
//
//corpus:unseen
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	sum := []int{world.Rank()}
	req := world.Iallreduce(mpi.InPlace, sum, mpi.Sum)
	fmt.Println(sum[0]) // BUG: inflight
	return mpi.WaitAll(req)
}
