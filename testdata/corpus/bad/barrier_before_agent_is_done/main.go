//corpus:unseen

// Only the first job is waited for before the barrier.
package main

import (
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type job struct {
	run  func(*mpi.Comm) error
	done chan error
}

type agent struct {
	jobs chan job
	wg   sync.WaitGroup
}

func start(c *mpi.Comm) *agent {
	a := &agent{jobs: make(chan job, 8)}
	a.wg.Add(1)
	go func() { // BUG: concurrent
		defer a.wg.Done()
		for j := range a.jobs { // BUG: concurrent
			j.done <- j.run(c) // BUG: concurrent
		}
	}()
	return a
}

func (a *agent) submit(run func(*mpi.Comm) error) <-chan error {
	done := make(chan error, 1)
	a.jobs <- job{run, done}
	return done
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		a := start(c)
		gradients := [][]float32{{1, 2}, {3, 4, 5}}
		for range 3 {
			var results []<-chan error
			for _, g := range gradients {
				results = append(results, a.submit(func(c *mpi.Comm) error { return c.Allreduce(g, g, mpi.Sum) })) // BUG: concurrent
			}
			for _, r := range results[:1] { // BUG: concurrent
				if err := <-r; err != nil {
					return err
				}
			}
			if err := c.Barrier(); err != nil { // BUG: concurrent
				return err
			}
		}
		close(a.jobs)
		a.wg.Wait()
		return nil
	})
}
