// Only rank 0 of each group has a writer, so it receives and the others send to it.
package main

import (
	"fmt"
	"io"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type engine struct {
	group *mpi.Comm
	out   io.Writer
}

func (e *engine) endStep(buf []float64) error {
	var sizes []int
	if e.out != nil {
		sizes = make([]int, e.group.Size())
	}
	if err := e.group.Gather(len(buf), sizes, 0); err != nil {
		return err
	}
	if e.out == nil {
		if len(buf) == 0 {
			return nil
		}
		return e.group.Send(buf, 0, 0)
	}
	fmt.Fprintln(e.out, buf)
	for r := 1; r < len(sizes); r++ {
		if sizes[r] == 0 {
			continue
		}
		in := make([]float64, sizes[r])
		if _, err := e.group.Recv(in, r, 0); err != nil {
			return err
		}
		fmt.Fprintln(e.out, in)
	}
	return nil
}

func main() { mpi.Main(run) }

func run(w *mpi.Comm) error {
	group, err := w.Split(w.Rank()*min(2, w.Size())/w.Size(), w.Rank())
	if err != nil {
		return err
	}
	defer group.Free()
	e := &engine{group: group}
	if group.Rank() == 0 {
		e.out = io.Discard
	}
	return e.endStep(make([]float64, 3))
}
