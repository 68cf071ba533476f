// A checkpoint gathers in the background while the main goroutine reduces.
//
//corpus:unseen
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type model struct {
	comm *mpi.Comm
	done chan error
}

func (m *model) checkpoint(x float64) {
	all := make([]float64, m.comm.Size())
	m.done <- m.comm.Gather(x, all, 0) // BUG: concurrent
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	m := &model{comm: world, done: make(chan error, 1)}
	go m.checkpoint(1)                                                 // BUG: concurrent
	if _, err := mpi.AllreduceValue(world, 1.0, mpi.Sum); err != nil { // BUG: concurrent
		return err
	}
	return <-m.done
}
