// A goroutine waits for the requests that another starts.
package main

import (
	"cmp"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	n := world.Size()
	reqs, done := make(chan *mpi.Request, 4), make(chan error)
	go func() {
		var first error
		for r := range reqs {
			_, err := r.Wait()
			first = cmp.Or(first, err)
		}
		done <- first
	}()
	for i := range 3 {
		reqs <- world.Isend([]int{i}, (world.Rank()+1)%n, 0)
		var x int
		if _, err := world.Recv(&x, (world.Rank()+n-1)%n, 0); err != nil {
			return err
		}
	}
	close(reqs)
	return <-done
}
