// With -profile, ranks that are no leaders gather on the nil that Split gave them.
//
//corpus:run -profile
package main

import (
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var profile = flag.Bool("profile", false, "gather a profile at the end")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(c *mpi.Comm) error {
	u := make([]int, 400)
	for step := range 8 {
		for i := range u {
			u[i] += step
		}
		if err := c.Barrier(); err != nil || !*profile && step == 7 {
			return err
		}
	}
	dims, err := mpi.Dims(c.Size(), 0, 0)
	if err != nil {
		return err
	}
	color := 0
	if c.Rank()%dims[1] != 0 {
		color = mpi.Undefined
	}
	leaders, err := c.Split(color, 0)
	if err != nil {
		return err
	}
	defer leaders.Free()
	var all []int
	return leaders.Gatherv(u, &all, nil, 0) // BUG: lifecycle
}
