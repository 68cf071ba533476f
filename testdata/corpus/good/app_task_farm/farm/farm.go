// Package farm spreads independent tasks over ranks.
package farm

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	tagTask = iota
	tagResult
	tagStop
)

// Map applies f to rank 0's tasks and returns the results there.
func Map[T, R any](parent *mpi.Comm, tasks []T, f func(T) R) (results []R, err error) {
	c, err := parent.Dup()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, c.Free()) }()
	switch {
	case c.Size() == 1:
		for _, task := range tasks {
			results = append(results, f(task))
		}
		return results, nil
	case c.Rank() == 0:
		return manage[T, R](c, tasks)
	}
	return nil, work(c, f)
}

func manage[T, R any](c *mpi.Comm, tasks []T) ([]R, error) {
	results := make([]R, len(tasks))
	open := make([]*mpi.Request, c.Size())
	next := 0
	assign := func(worker int) error {
		if next == len(tasks) {
			return c.Send(true, worker, tagStop)
		}
		open[worker] = c.Irecv(&results[next], worker, tagResult)
		next++
		return c.Send(&tasks[next-1], worker, tagTask)
	}
	for worker := 1; worker < c.Size(); worker++ {
		if err := assign(worker); err != nil {
			return nil, err
		}
	}
	for {
		worker, _, err := mpi.WaitAny(open...)
		if err != nil {
			return nil, err
		}
		if worker == mpi.Undefined {
			return results, nil
		}
		if err := assign(worker); err != nil {
			return nil, err
		}
	}
}

func work[T, R any](c *mpi.Comm, f func(T) R) error {
	for {
		status, err := c.Probe(0, mpi.AnyTag)
		if err != nil {
			return err
		}
		if status.Tag == tagStop {
			_, err := c.Recv(new(bool), 0, tagStop)
			return err
		}
		var task T
		if _, err := c.Recv(&task, 0, tagTask); err != nil {
			return err
		}
		if err := c.Send(f(task), 0, tagResult); err != nil {
			return err
		}
	}
}
