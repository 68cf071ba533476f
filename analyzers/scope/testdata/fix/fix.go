// Package fix has mistakes that are plain from one call, since no other uses its field.
package fix

import "github.com/mpivet/mpivet/runtime/mpi"

//mpi:scope net
type netScope struct {
	Weights []float64      `mpi:"bcast"`
	Names   map[int]string `mpi:"bcast"`
	Loss    float64        `mpi:"allreduce,op=sum"`
	Grad    []float64      `mpi:"reduce,op=sum"`
}

type model struct{ names map[int]string }

func step(world *mpi.Comm, w, grad []float64, m *model, loss float64) (float64, error) {
	n, err := newNet(world)
	if err != nil {
		return 0, err
	}
	if _, err := n.BcastWeights(w, 0); err != nil { // want `the result of BcastWeights is dropped`
		return 0, err
	}
	n.BcastNames(m.names, 0)         // want `the result of BcastNames is dropped`
	_, _ = n.ReduceGrad(grad[1:], 0) // want `the result of ReduceGrad is dropped`
	_, err = n.AllreduceLoss(loss)   // want `the result of AllreduceLoss is dropped`
	return loss, err
}
