//corpus:unseen

// A rank receives as many particles as it sends.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		right, left := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
		leaving, arriving := rand.IntN(5), 0
		if _, err := c.Sendrecv(leaving, right, 0, &arriving, left, 0); err != nil {
			return err
		}
		var reqs []*mpi.Request
		for i := range leaving {
			reqs = append(reqs, c.Isend([3]float64{float64(i)}, right, 1)) // BUG: deadlock
		}
		particles := make([][3]float64, leaving) // BUG: deadlock
		for i := range particles {
			if _, err := c.Recv(&particles[i], left, 1); err != nil { // BUG: deadlock
				return err
			}
		}
		if err := mpi.WaitAll(reqs...); err != nil { // BUG: deadlock
			return err
		}
		var payload []float32
		if rand.IntN(2) == 0 {
			payload = make([]float32, 1+rand.IntN(9))
		}
		n := 0
		if _, err := c.Sendrecv(len(payload), left, 2, &n, right, 2); err != nil { // BUG: deadlock
			return err
		}
		var req *mpi.Request
		if len(payload) > 0 {
			req = c.Isend(payload, left, 3)
		}
		if n > 0 {
			if _, err := c.Recv(make([]float32, n), right, 3); err != nil {
				return err
			}
		}
		_, err := req.Wait()
		return err
	})
}
