// No finding here has one edit that is plainly right.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { setUp().Barrier() }

// A deferred Finalize would end the job before its work.
func setUp() *mpi.Comm {
	env, _ := mpi.Init() // want `^lifecycle`
	return env.World()
}

// The peer may be waiting for the Recv.
func SendsFirst(c *mpi.Comm, out, in []int, peer int) {
	req := c.Isend(out, peer, 0)
	clear(out) // want `^inflight`
	c.Recv(in, peer, 0)
	req.Wait()
}

func meet(c *mpi.Comm) { c.Barrier() }

func ThroughHelper(c *mpi.Comm, out []int, peer int) {
	req := c.Isend(out, peer, 0)
	clear(out) // want `^inflight`
	meet(c)
	req.Wait()
}

func WakesReceiver(c *mpi.Comm, out []int, peer int, sent chan<- bool) {
	req := c.Isend(out, peer, 0)
	clear(out) // want `^inflight`
	sent <- true
	req.Wait()
}

// The write would destroy the message.
func ClearsLate(c *mpi.Comm, in []int, peer int) {
	req := c.Irecv(in, peer, 0)
	clear(in) // want `^inflight`
	req.Wait()
}

// The caller may be the one to receive.
func Posts(c *mpi.Comm, out []int, peer int) {
	c.Isend(out, peer, 0) // want `^request`
}

// The Wait must come before the buffer is read, where the peer may be waiting for the Send.
func ReadsEarly() {
	mpi.Main(func(c *mpi.Comm) error {
		var x int
		c.Irecv(&x, mpi.AnySource, 0) // want `^request`
		fmt.Println(x)
		return c.Send(1, (c.Rank()+1)%c.Size(), 0)
	})
}

// The last communicator is used after the loop.
func KeepsLast(c *mpi.Comm) {
	last := c
	for range 10 {
		own, _ := c.Dup() // want `^lifecycle`
		last = own
	}
	last.Barrier()
}
