// The print stage synchronizes on the root alone.
package main

import (
	"flag"
	"fmt"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type state struct {
	comm  *mpi.Comm
	rank  int
	value float64
}

var stages = map[string]func(*state) error{
	"init": func(s *state) error { s.value = float64(s.rank); return nil },
	"sum":  func(s *state) error { return s.comm.Allreduce(&s.value, &s.value, mpi.Sum) }, // BUG: collective
	"sync": (*state).sync,
	"print": func(s *state) error {
		if s.rank == 0 { // BUG: collective
			return s.sync() // BUG: collective
		}
		return nil
	},
}

func (s *state) sync() error { return s.comm.Barrier() } // BUG: collective

var script = flag.String("script", "init,sum,print,sync", "stages to run")

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		s := &state{comm: c, rank: c.Rank()}
		for name := range strings.SplitSeq(*script, ",") {
			stage, ok := stages[strings.TrimSpace(name)]
			if !ok {
				return fmt.Errorf("no stage %q", name)
			}
			if err := stage(s); err != nil { // BUG: collective
				return err
			}
		}
		return nil
	})
}
