// The root takes a size from any worker, and the payload from the same one.
package main

import (
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func take(c *mpi.Comm) ([]byte, error) {
	var n int32
	status, err := c.Recv(&n, mpi.AnySource, 0)
	if err != nil {
		return nil, err
	}
	payload := make([]byte, n)
	from := status.Source
	_, err = c.Recv(payload, from, 1)
	return payload, err
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if c.Rank() != 0 {
			text := []byte(strings.Repeat("x", c.Rank()))
			return mpi.WaitAll(c.Isend(int32(len(text)), 0, 0), c.Isend(text, 0, 1))
		}
		for range c.Size() - 1 {
			if _, err := take(c); err != nil {
				return err
			}
		}
		return nil
	})
}
