// With -fast the reduction is started but never completed.
//
//corpus:run -n 4 -fast
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var fast = flag.Bool("fast", false, "don't print the total")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	total := new(int)
	req := world.Iallreduce(1, total, mpi.Sum) // BUG: request
	if !*fast {                                // BUG: request
		if _, err := req.Wait(); err != nil { // BUG: request
			return err
		}
		fmt.Println(*total)
	}
	return nil // BUG: request
}
