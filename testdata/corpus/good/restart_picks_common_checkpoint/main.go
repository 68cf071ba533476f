// Each rank lists its own files; the newest step that all have is agreed on.
package main

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func newest(rank int) int {
	names, _ := filepath.Glob(fmt.Sprintf("checkpoint-%d-*", rank))
	best := -1
	for _, name := range names {
		if step, err := strconv.Atoi(name[strings.LastIndexByte(name, '-')+1:]); err == nil {
			best = max(best, step)
		}
	}
	return best
}

type run struct {
	comm       *mpi.Comm
	step, last int
}

func (r *run) steps(yield func(int) bool) {
	for ; r.step < r.last && yield(r.step); r.step++ {
	}
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		r := run{comm: c, step: newest(c.Rank()), last: 5}
		if err := c.Allreduce(&r.step, &r.step, mpi.Min); err != nil {
			return err
		}
		if r.step < 0 {
			if err := c.BarrierTag("fresh start"); err != nil {
				return err
			}
		}
		for step := range r.steps {
			if err := c.BarrierTag(fmt.Sprint("step ", step)); err != nil {
				return err
			}
		}
		return nil
	})
}
