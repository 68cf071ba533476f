// Only the first request is taken from the queue.
package main

import (
	"container/list"
	"errors"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func drain(reqs []*mpi.Request) error {
	if len(reqs) == 0 {
		return nil
	}
	_, err := reqs[0].Wait()
	return errors.Join(err, drain(reqs[1:]))
}

func run(c *mpi.Comm) (err error) {
	wait := c.Ibarrier().Wait
	if _, err := wait(); err != nil {
		return err
	}

	queue := make(chan *mpi.Request, 3)
	for range cap(queue) { // BUG: request
		queue <- c.Ibarrier() // BUG: request
	}
	close(queue)
	if r, ok := <-queue; ok { // BUG: request
		if _, err := (*mpi.Request).Wait(r); err != nil {
			return err
		}
	}

	pending := list.New()
	pending.PushBack(c.Ibarrier())
	for e := pending.Front(); e != nil; e = e.Next() {
		if _, err := e.Value.(*mpi.Request).Wait(); err != nil {
			return err
		}
	}

	var byName sync.Map
	byName.Store("sync", c.Ibarrier())
	byName.Range(func(_, r any) bool { return mpi.WaitAll(r.(*mpi.Request)) == nil })

	var late []*mpi.Request
	defer func() { err = errors.Join(err, drain(late)) }()
	late = append(late, c.Ibarrier(), c.Ibarrier())
	return nil
}

func main() { mpi.Main(run) }
