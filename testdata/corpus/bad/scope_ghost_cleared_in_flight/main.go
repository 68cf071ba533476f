//corpus:unseen

// The ghost is cleared after its receive has started.
package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

//go:generate go tool mpigen

type summary struct {
	Name  string
	Steps []int
}

//mpi:scope Ring
type ring struct {
	Face     []float64 `mpi:"message"`
	Report   summary   `mpi:"message"`
	Steps    int       `mpi:"bcast"`
	Residual float64   `mpi:"allreduce,op=max"`
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	r, err := NewRing(world)
	if err != nil {
		return err
	}
	defer r.Free()
	steps := 0
	if r.Rank() == 0 {
		steps = 3 + rand.IntN(3)
	}
	agreed, err := r.BcastSteps(steps, 0)
	if err != nil {
		return err
	}
	next, prev := (r.Rank()+1)%r.Size(), (r.Rank()+r.Size()-1)%r.Size()
	face, ghost := make([]float64, 8), make([]float64, 8)
	for range agreed {
		req := r.IrecvFace(ghost, prev)                // BUG: inflight
		clear(ghost)                                   // BUG: inflight
		if err := r.SendFace(face, next); err != nil { // BUG: inflight
			return err
		}
		if _, err := req.Wait(); err != nil {
			return err
		}
		face[0] = ghost[0] + 1
		if _, err := r.AllreduceResidual(face[0]); err != nil {
			return err
		}
	}
	if r.Rank() > 0 {
		return r.SendReport(summary{Name: "worker", Steps: []int{agreed}}, 0)
	}
	for range r.Size() - 1 {
		s, status, err := r.RecvReport(mpi.AnySource)
		if err != nil {
			return err
		}
		fmt.Println(status.Source, s)
	}
	return nil
}
