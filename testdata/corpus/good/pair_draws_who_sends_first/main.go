// Exactly one rank of each pair holds the ball, since the odd rank takes the opposite of the even rank's draw. The holder sends first, and the other receives first.
package main

import (
	"math/rand"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }
func serve(c *mpi.Comm, peer int, buf []float64) error {
	if err := c.Send(buf, peer, 1); err != nil {
		return err
	}
	_, err := c.Recv(buf, peer, 1)
	return err
}
func answer(c *mpi.Comm, peer int, buf []float64) error {
	if _, err := c.Recv(buf, peer, 1); err != nil {
		return err
	}
	return c.Send(buf, peer, 1)
}
func run(c *mpi.Comm) error {
	peer := c.Rank() ^ 1
	if peer >= c.Size() {
		return nil
	}
	mine, theirs := rand.Intn(100), 0
	if _, err := c.Sendrecv(mine, peer, 0, &theirs, peer, 0); err != nil {
		return err
	}
	buf := make([]float64, 8)
	if (mine+theirs+c.Rank())%2 == 0 {
		return serve(c, peer, buf)
	}
	return answer(c, peer, buf)
}
