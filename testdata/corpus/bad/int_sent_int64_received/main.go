// len gives an int, and the receiver expects an int64. The tag is a computed one.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func tagOf(rank int) int { return 100 + rank }

func announce(c *mpi.Comm, data []byte) error {
	return c.Send(len(data), 0, tagOf(c.Rank())) // BUG: buftype
}

func listen(c *mpi.Comm, source int) (int64, error) {
	var n int64
	_, err := c.Recv(&n, source, tagOf(source)) // BUG: buftype
	return n, err
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Rank() != 0 {
		return announce(world, []byte("abc")) // BUG: buftype
	}
	for source := 1; source < world.Size(); source++ {
		if _, err := listen(world, source); err != nil { // BUG: buftype
			return err
		}
	}
	return nil
}
