// After convergence the program returns without Finalize.
package main

import (
	"fmt"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var common struct {
	comm                  *mpi.Comm
	myid, numprocs, itmax int
	tol, diff             float64
}

func setup(c *mpi.Comm) {
	common.comm, common.myid, common.numprocs = c, c.Rank(), c.Size()
	if common.myid == 0 {
		common.itmax, common.tol = 200, 1e-4
	}
	c.Bcast(&common.itmax, 0)
	c.Bcast(&common.tol, 0)
}

func main() {
	var it int
	var local float64
	env, err := mpi.Init() // BUG: lifecycle
	if err != nil {
		goto fail
	}
	setup(env.World())
	local = 1 + float64(common.myid)
iterate:
	it++
	local *= 0.7
	if err = common.comm.Allreduce(local, &common.diff, mpi.Sum); err != nil {
		goto fail
	}
	if common.diff < common.tol {
		goto converged
	}
	if it < common.itmax {
		goto iterate
	}
	if common.myid == 0 {
		fmt.Println("no convergence")
	}
	goto done
converged:
	if common.myid == 0 { // BUG: lifecycle
		fmt.Println("converged after", it) // BUG: lifecycle
	}
	if it > 0 { // BUG: lifecycle
		return // BUG: lifecycle
	}
done:
	if err = env.Finalize(); err == nil {
		return
	}
fail:
	log.Fatal(err)
}
