// The receive is waited for twice, and the send never.
package main

import (
	"errors"
	"flag"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var skip = flag.Bool("skip-empty", false, "don't process empty messages")

func exchange(c *mpi.Comm, out, in []int) error {
	peer := c.Size() - 1 - c.Rank()
	if slices.Contains(out, -1) {
		return errors.New("bad input")
	}
	send := c.Isend(out, peer, 0) // BUG: request
	recv := c.Irecv(in, peer, 0)  // BUG: request
	status, err := recv.Wait()
	if err != nil {
		return err
	}
	_ = send                               // BUG: request
	if _, err := recv.Wait(); err != nil { // BUG: request
		return err
	}
	if *skip && status.Count == 0 {
		return nil
	}
	slices.Sort(in)
	return nil
}

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		return exchange(c, make([]int, c.Rank()), make([]int, c.Size())) // BUG: request
	})
}
