// A request that Test finds unfinished is abandoned.
//
//corpus:unseen
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	req := world.Ibarrier()    // BUG: request
	_, done, err := req.Test() // BUG: request
	if err != nil {
		return err
	}
	if !done { // BUG: request
		fmt.Println("the others are late")
	}
	return nil // BUG: request
}
