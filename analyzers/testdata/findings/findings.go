package findings

import (
	"os"
	"sync"
	"time"

	"github.com/mpivet/mpivet/analyzers/testdata/findings/lib"
	"github.com/mpivet/mpivet/runtime/mpi"
)

func ring(c *mpi.Comm) (left, right int) {
	return (c.Rank() + c.Size() - 1) % c.Size(), (c.Rank() + 1) % c.Size()
}

func CallsFaulty(c *mpi.Comm) { lib.Faulty(c) }

func Chain(c *mpi.Comm) {
	isRoot := c.Rank() == 0
	if isRoot {
		outer(c) // want `^collective: outer reaches the Barrier at lib.go:5 on only some ranks, .* \[-1: this condition depends on Rank\(\)\] \[-2: that comes from here\] \[\+4: Sync is called here\] \[\+4: Barrier is called here \(in Sync, at lib.go:5\)\]$`
	}
}

func outer(c *mpi.Comm) { lib.Sync(c) }

func Trips(c *mpi.Comm, deadline time.Time) {
	for time.Now().Before(deadline) {
		c.Barrier() // want `^collective: Barrier is called a different number of times .* each rank's own clock`
	}
}

func Order(c *mpi.Comm, x *int) {
	if c.Rank() == 0 {
		c.Bcast(x, 0) // want `^collective: Bcast is called on some ranks where others call Barrier at findings.go:38`
		c.Barrier()
	} else {
		c.Barrier()
		c.Bcast(x, 0)
	}
}

func Root(c *mpi.Comm, x *int) {
	c.Bcast(x, c.Rank()) // want `^collective: ranks disagree on the root of Bcast \(0 on rank 0, 1 on rank 1\)`
}

func MapOrder(c *mpi.Comm, counts map[string]int) {
	for _, n := range counts {
		mpi.AllreduceValue(c, n, mpi.Sum) // want `^collective: AllreduceValue is called in the order of a map`
	}
}

func Swallowed(c *mpi.Comm) {
	if c.Rank() == 0 {
		if err := os.Remove("lock"); err != nil {
			return
		}
	}
	c.Barrier() // want `^collective: .* since findings.go:55 depends on the file system`
}

func InFlight(c *mpi.Comm, row []float64, peer int) {
	req := c.Isend(row, peer, 0)
	clear(row) // want `^inflight: the buffer of Isend at findings.go:63 is written before its Wait at findings.go:65, .* \[-1: Isend starts here\]$`
	req.Wait()
}

func fetch(c *mpi.Comm, into any) { c.Recv(into, 0, 0) }

func Wrapper(c *mpi.Comm, x float64) {
	fetch(c, x) // want `^buftype: Recv can't receive into float64, .* \[-3: it reaches Recv here\]$`
}

func Elements(c *mpi.Comm) {
	left, right := ring(c)
	c.Sendrecv(float32(1), right, 0, new(float64), left, 0) // want `^buftype: Sendrecv receives elements of type float64, but .* sends float32`
}

func HeadToHead(c *mpi.Comm, x *int) {
	left, right := ring(c)
	c.Send(x, right, 0) // want `^deadlock: with 2 ranks, rank 0 waits at findings.go:81 for rank 1, which waits at findings.go:81 for rank 0; this works only while messages are small.* \(it now starts at findings.go:82\)`
	c.Recv(x, left, 0)
}

func Tags(c *mpi.Comm, x *int) {
	switch c.Rank() {
	case 0:
		c.Send(x, 1, 1) // want `^deadlock: .* the send at findings.go:88 has tag 1 and the receive at findings.go:90 tag 2`
	case 1:
		c.Recv(x, 0, 2)
	}
}

func Leak(c *mpi.Comm, a, b *int, peer int, skip bool) {
	first := c.Irecv(a, peer, 0) // want `^request: the request from Irecv is not always completed before the return at findings.go:98, .* \[\+2: one way from this condition misses the Wait\] \[\+1: the same goes for the request from this Irecv\]$`
	second := c.Irecv(b, peer, 1)
	if skip {
		return
	}
	mpi.WaitAll(first, second)
}

func Freed(c *mpi.Comm) {
	own, _ := c.Dup()
	defer own.Barrier() // want `^lifecycle: Barrier is called after Free at findings.go:106, .* deferred calls run last to first`
	defer own.Free()
}

func Overlap(c *mpi.Comm) {
	var wg sync.WaitGroup
	wg.Go(func() { c.BarrierTag("a") }) // want `^concurrent: BarrierTag runs in a goroutine while BarrierTag may run in another`
	c.BarrierTag("b")
	wg.Wait()
}

func Beyond(c *mpi.Comm, x *int) {
	c.Bcast(x, c.Size()) // want `^argument: with 2 ranks, Bcast has the root 2 on a communicator of size 2`
}

func Unsuited(c *mpi.Comm) {
	mpi.AllreduceValue(c, 1.5, mpi.BitOr) // want `^argument: AllreduceValue applies the op BitOr to elements of type float64`
}
