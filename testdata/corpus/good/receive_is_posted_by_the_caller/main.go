// A rank starts a receive for just the requests that its partner has announced, before any blocking send. The Recv after the Send is for the acknowledgement, which an Isend sends.
package main

import (
	"math/rand"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

const (
	tagCount = iota
	tagData
	tagAck
)

func push(c *mpi.Comm, data []float64, peer, tag, ackTag int) error {
	if err := c.Send(data, peer, tag); err != nil {
		return err
	}
	var ok bool
	_, err := c.Recv(&ok, peer, ackTag)
	return err
}
func run(c *mpi.Comm) error {
	peer := c.Rank() ^ 1
	if peer >= c.Size() {
		return nil
	}
	var out []float64
	for range 1000 {
		if x := rand.Float64(); x > 0.999 {
			out = append(out, x)
		}
	}
	var bytes int
	if _, err := c.Sendrecv(8*len(out), peer, tagCount, &bytes, peer, tagCount); err != nil {
		return err
	}
	var reqs []*mpi.Request
	if n := bytes / 8; n > 0 {
		reqs = append(reqs, c.Irecv(make([]float64, n), peer, tagData), c.Isend(true, peer, tagAck))
	}
	if len(out) > 0 {
		if err := push(c, out, peer, tagData, tagAck); err != nil {
			mpi.WaitAll(reqs...)
			return err
		}
	}
	return mpi.WaitAll(reqs...)
}
