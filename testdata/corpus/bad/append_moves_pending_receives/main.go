//corpus:unseen

// The append outgrows the array, and copies what has not arrived.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type outbox struct {
	comm  *mpi.Comm
	items []int32
	reqs  []*mpi.Request
}

func (o *outbox) add(v int32, to int) {
	if o.items = append(o.items, v); len(o.items) == 4 {
		o.reqs = append(o.reqs, o.comm.Isend(o.items, to, 0)) // BUG: inflight
		o.items = nil
	}
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		o := outbox{comm: c}
		right, left := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
		for i := range int32(12) {
			o.add(i, right)
		}
		log := make([]int32, 0, 12) // BUG: inflight
		for range 3 {
			start := len(log)
			log = log[:start+4]
			o.reqs = append(o.reqs, c.Irecv(log[start:], left, 0)) // BUG: inflight
		}
		log = append(log, -1) // BUG: inflight
		name := "first"
		o.reqs = append(o.reqs, c.Isend(name, c.Rank(), 1))
		name += " and second"
		if _, err := c.Recv(&name, c.Rank(), 1); err != nil {
			return err
		}
		return mpi.WaitAll(o.reqs...)
	})
}
