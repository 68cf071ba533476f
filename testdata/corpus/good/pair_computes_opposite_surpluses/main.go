// The two ranks of a pair compute opposite differences, so one sends and the other receives, or neither does anything.
package main

import (
	"math/rand"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }
func run(c *mpi.Comm) error {
	peer := c.Rank() ^ 1
	if peer >= c.Size() {
		return nil
	}
	mine, theirs := rand.Intn(100), 0
	if _, err := c.Sendrecv(mine, peer, 0, &theirs, peer, 0); err != nil {
		return err
	}
	d := (mine - theirs) / 2
	if d == 0 {
		return nil
	}
	buf := make([]float64, 8)
	if d > 0 {
		return c.Send(buf, peer, 1)
	}
	_, err := c.Recv(buf, peer, 1)
	return err
}
