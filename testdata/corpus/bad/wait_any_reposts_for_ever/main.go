// A receive is reposted after a worker's last message.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const messages = 4

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if c.Rank() != 0 {
			for i := range messages {
				if err := c.Ssend([]int{c.Rank(), i}, 0, 0); err != nil { // BUG: deadlock
					return err
				}
			}
			return nil
		}
		workers := c.Size() - 1
		bufs, reqs, left := make([][2]int, workers), make([]*mpi.Request, workers), make([]int, workers)
		for w := range workers {
			reqs[w], left[w] = c.Irecv(&bufs[w], w+1, 0), messages
		}
		for {
			w, _, err := mpi.WaitAny(reqs...) // BUG: deadlock
			if err != nil || w == mpi.Undefined {
				return err
			}
			fmt.Println(bufs[w])
			if left[w]--; left[w] >= 0 { // BUG: deadlock
				reqs[w] = c.Irecv(&bufs[w], w+1, 0) // BUG: deadlock
			}
		}
	})
}
