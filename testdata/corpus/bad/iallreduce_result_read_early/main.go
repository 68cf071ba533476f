// The result of a nonblocking reduction is printed before Wait.
//
//corpus:unseen
package main

import (
	"fmt"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var norm float64
	req := world.Iallreduce(2.0, &norm, mpi.Sum) // BUG: inflight
	fmt.Println("norm:", math.Sqrt(norm))        // BUG: inflight
	_, err := req.Wait()                         // BUG: inflight
	return err
}
