//corpus:unseen

// The payload may come from another worker than the size did.
package main

import (
	"log"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func take(c *mpi.Comm) ([]byte, error) {
	var n int32
	status, err := c.Recv(&n, mpi.AnySource, 0) // BUG: deadlock
	if err != nil {
		return nil, err
	}
	payload := make([]byte, n)
	from := mpi.AnySource                     // BUG: deadlock
	log.Print("hearing from ", status.Source) // BUG: deadlock
	_, err = c.Recv(payload, from, 1)         // BUG: deadlock
	return payload, err
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if c.Rank() != 0 {
			text := []byte(strings.Repeat("x", c.Rank()))
			return mpi.WaitAll(c.Isend(int32(len(text)), 0, 0), c.Isend(text, 0, 1))
		}
		for range c.Size() - 1 {
			if _, err := take(c); err != nil { // BUG: deadlock
				return err
			}
		}
		return nil
	})
}
