package findings

import "github.com/mpivet/mpivet/runtime/mpi"

// These findings name a line other than their own, at which the mistake was made.

type clock struct{ step int }

func (k *clock) restore(c *mpi.Comm) {
	if c.Rank() == 0 {
		k.step = 1
	}
}

func Unshared(c *mpi.Comm) {
	k := new(clock)
	k.restore(c)
	for ; k.step < 3; k.step++ {
		c.Barrier() // want `^collective: .* since causes.go:18 tests a value from causes.go:11 that differs between ranks`
	}
}

func Partial(c *mpi.Comm, x float64) {
	var sum float64
	c.Reduce(x, &sum, mpi.Sum, 0)
	if sum > 1 {
		c.Barrier() // want `^collective: .* the result of Reduce, which is not the same on all ranks \(causes.go:25\)`
	}
}

func SkippedSend(c *mpi.Comm, x *int) {
	if c.Rank() == 0 {
		for peer := 2; peer < c.Size(); peer++ {
			c.Send(x, peer, 7)
		}
		c.Recv(x, 1, 8)
	} else {
		c.Recv(x, 0, 7) // want `^deadlock: .* the test at causes.go:33 has kept rank 0 from the send at causes.go:34`
		c.Send(x, 0, 8)
	}
}

func post(c *mpi.Comm, x *int, peer, tag int) *mpi.Request { return c.Isend(x, peer, tag) }

func PassedTag(c *mpi.Comm, x, y *int) {
	left, right := ring(c)
	in := c.Irecv(y, left, 1) // want `^deadlock: .* the send at causes.go:43 \(called from causes.go:48\) has tag 2`
	mpi.WaitAll(in, post(c, x, right, 2))
}

type chain struct{ above int }

func OffTheEnd(c *mpi.Comm, x *int) {
	links := new(chain)
	links.above = c.Rank() + 1
	_, err := c.Isend(x, links.above, 0).Wait() // want `^argument: .* has the destination 2 .* \(it is set at causes.go:55\)`
	if c.Rank() > 0 && err == nil {
		c.Recv(x, c.Rank()-1, 0)
	}
}

func OwnLength(c *mpi.Comm) {
	bins := make([]int, c.Rank()+1)
	c.Allreduce(bins, bins, mpi.Sum) // want `^argument: .* \(the buffer is made at causes.go:63\)`
}

func OneBuffer(c *mpi.Comm, n int) {
	row := make([]int, 4)
	var sends []*mpi.Request
	for peer := range c.Size() {
		row[0] = peer // want `^inflight: .* use other memory than that from causes.go:68`
		sends = append(sends, c.Isend(row, peer, n))
	}
	for peer := range c.Size() {
		c.Recv(make([]int, 4), peer, n)
	}
	mpi.WaitAll(sends...)
}
