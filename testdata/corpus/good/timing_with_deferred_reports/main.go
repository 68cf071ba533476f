// Sections are timed by deferred closures that reduce, also on early returns that all ranks take.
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
		slowest, err := mpi.AllreduceValue(p.comm, time.Since(start), mpi.Max)
		if err != nil {
			log.Fatal(err)
		}
		if p.comm.Rank() == 0 && slowest > 0 {
			log.Println(name, slowest)
		}
	}
}

func assemble(p profiler, elements []int) {
	defer p.section("assemble")()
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
		p := profiler{c, *profile}
		assemble(p, make([]int, c.Rank()))
		return c.Barrier()
	})
}
