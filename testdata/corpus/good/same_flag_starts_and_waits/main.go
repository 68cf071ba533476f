// One unchanged condition decides both whether a request starts and whether it is waited for.
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var overlap = flag.Bool("overlap", true, "overlap the reduction with work")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	async := *overlap
	var total int
	var req *mpi.Request
	if async {
		req = world.Iallreduce(1, &total, mpi.Sum)
	}
	if !async {
		if err := world.Allreduce(1, &total, mpi.Sum); err != nil {
			return err
		}
		fmt.Println(total)
	}
	if async {
		if _, err := req.Wait(); err != nil {
			return err
		}
	}
	if got, want := total, world.Size(); got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
