// The profiler is enabled on the root alone.
package main

import (
	"flag"
	"log"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type profiler struct {
	comm    *mpi.Comm
	enabled bool
}

func (p profiler) section(name string) (end func()) {
	if !p.enabled {
		return func() {}
	}
	start := time.Now()
	return func() {
		slowest, err := mpi.AllreduceValue(p.comm, time.Since(start), mpi.Max) // BUG: collective
		if err != nil {
			log.Fatal(err)
		}
		if p.comm.Rank() == 0 && slowest > 0 {
			log.Println(name, slowest)
		}
	}
}

func assemble(p profiler, elements []int) {
	defer p.section("assemble")() // BUG: collective
	if len(elements) == 0 {
		return
	}
	for i := range elements {
		elements[i]++
	}
}

var profile = flag.Bool("profile", true, "time sections")

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		p := profiler{c, *profile && c.Rank() == 0} // BUG: collective
		assemble(p, make([]int, c.Rank()))          // BUG: collective
		return c.Barrier()                          // BUG: collective
	})
}
