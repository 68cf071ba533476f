// A helper validates what it will send before it posts anything.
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
	send := c.Isend(out, peer, 0)
	recv := c.Irecv(in, peer, 0)
	status, err := recv.Wait()
	if err != nil {
		return err
	}
	if _, err := send.Wait(); err != nil {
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
		return exchange(c, make([]int, c.Rank()), make([]int, c.Size()))
	})
}
