// Barriers shows how named barriers find a barrier that only some ranks reach.
// README.md walks through it.
//
//	mpigo -n 4 ./examples/barriers             # correct
//	mpigo -n 4 ./examples/barriers -bug -plain # fails late, far from the cause
//	mpigo -n 4 ./examples/barriers -bug        # fails at once, at the cause
package main

import (
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const steps = 3

var (
	bug   = flag.Bool("bug", false, "let only rank 0 take the checkpoint")
	plain = flag.Bool("plain", false, "use barriers without names")
)

func main() {
	flag.Parse()
	if *plain {
		mpi.Main(runPlain)
	} else {
		mpi.Main(runNamed)
	}
}
