package findings

import (
	"net/url"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func Marshaled(c *mpi.Comm, part, sum *url.URL) {
	c.Allreduce(part, sum, mpi.Sum) // want `^buftype: Allreduce has a receive buffer of type url.URL, which is marshaled, .* fails with ErrBuffer; pass a slice of its elements`
}

func Outside(c *mpi.Comm) {
	column := mpi.Strided(make([]int, 12)[3:], 4, 1, 3) // want `^argument: with 2 ranks, the view from Strided reaches element 9 of a slice of 9, so Bcast fails with ErrBuffer; .* \[\+1: it is passed to Bcast here\]$`
	c.Bcast(column, 0)
}

func GhostRead(c *mpi.Comm, out, in *int) int {
	left, right := ring(c)
	x, _ := mpi.NewExchange(c, mpi.SendTo(out, right, 0), mpi.RecvFrom(in, left, 0))
	defer x.Free()
	req := x.Start()
	ghost := *in // want `^inflight: the buffer of RecvFrom at exchanges.go:20 is read between Start at exchanges.go:22 and its Wait`
	req.Wait()
	return ghost
}

func Unmirrored(c *mpi.Comm, out, in *int) (*mpi.Exchange, error) {
	left, right := ring(c)
	return mpi.NewExchange(c,
		mpi.SendTo(out, right, 1),
		mpi.RecvFrom(in, left, 2)) // want `^deadlock: with 2 ranks, rank 0's RecvFrom from rank 1 with the tag 2 has no partner, .* has the tag 1 and no partner either`
}

func NotStarted(c *mpi.Comm, out, in *int) {
	left, right := ring(c)
	x, _ := mpi.NewExchange(c, mpi.SendTo(out, right, 0), mpi.RecvFrom(in, left, 0))
	defer x.Free()
	if c.Rank() > 0 {
		x.Run() // want `^deadlock: with 2 ranks, rank 1 waits at exchanges.go:40 for rank 0, which has finished; the exchange from exchanges.go:37 completes only once each peer has started it`
	}
}
