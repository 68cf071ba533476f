// Package parallel is init_parallel_pdaf and the traffic between the filter and the tasks.
package parallel

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Layout has the three communicators. Couple joins the processes that hold the same
// subdomain, one from each task; its rank 0 is the filter process.
type Layout struct {
	Model, Couple *mpi.Comm
	Filter        *mpi.Comm // nil outside task 0
	Task          int
	first         []int // the first member of each task, and the end
}

// Init is collective.
func Init(world *mpi.Comm, tasks, members int) (*Layout, error) {
	np := world.Size()
	if tasks == 0 {
		tasks = np
		if np > 2 && np%2 == 0 {
			tasks = np / 2
		}
	}
	if np%tasks != 0 {
		return nil, fmt.Errorf("%d processes do not make %d equal tasks", np, tasks)
	}
	l := &Layout{Task: world.Rank() / (np / tasks)}
	for t := 0; t <= tasks; t++ {
		l.first = append(l.first, members*t/tasks)
	}
	var err error
	l.Model, err = world.Split(l.Task, world.Rank())
	if err != nil {
		return nil, err
	}
	color := mpi.Undefined
	if l.Task == 0 {
		color = 1
	}
	l.Filter, err = world.Split(color, world.Rank())
	if err != nil {
		return nil, err
	}
	l.Couple, err = world.Split(l.Model.Rank(), world.Rank())
	return l, err
}

// Finalize frees the communicators.
func (l *Layout) Finalize() {
	l.Couple.Free()
	l.Filter.Free()
	l.Model.Free()
}

// GetState returns my task's members, of n values each. A task may have none.
func (l *Layout) GetState(ens []float64, n int) ([]float64, error) {
	if l.Filter == nil {
		mine := make([]float64, n*(l.first[l.Task+1]-l.first[l.Task]))
		if len(mine) == 0 {
			return nil, nil
		}
		_, err := l.Couple.Recv(mine, 0, l.Task)
		return mine, err
	}
	var reqs []*mpi.Request
	for t := 1; t < l.Couple.Size(); t++ {
		if lo, hi := l.first[t], l.first[t+1]; hi > lo {
			reqs = append(reqs, l.Couple.Isend(ens[lo*n:hi*n], t, t))
		}
	}
	return ens[:l.first[1]*n], mpi.WaitAll(reqs...)
}

// PutState returns the forecasts to the filter. The tag is the member's number.
func (l *Layout) PutState(mine, ens []float64, n int) error {
	if l.Task > 0 {
		for k := range len(mine) / n {
			if err := l.Couple.Send(mine[k*n:(k+1)*n], 0, l.first[l.Task]+k); err != nil {
				return err
			}
		}
		return nil
	}
	for range len(ens)/n - l.first[1] {
		st, err := l.Couple.Probe(mpi.AnySource, mpi.AnyTag)
		if err != nil {
			return err
		}
		if _, err := l.Couple.Recv(ens[st.Tag*n:][:n], st.Source, st.Tag); err != nil {
			return err
		}
	}
	return nil
}
