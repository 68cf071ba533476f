// Each step waits for the reduction of the step before.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	var req *mpi.Request
	var local, global float64
	for step := 0; step < 10000; step++ {
		if req != nil {
			if _, err := req.Wait(); err != nil {
				return err
			}
			req = nil
			if global < 1e-3 {
				break
			}
		}
		local = rand.Float64() / float64(1+step*step)
		if step%7 == 0 {
			req = world.Iallreduce(&local, &global, mpi.Max)
		}
	}
	_, err := req.Wait()
	return err
}
