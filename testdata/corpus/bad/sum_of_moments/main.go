// Sum doesn't suit a struct.
package main

import (
	"encoding/json"
	"math/rand/v2"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type moments struct {
	N             int64
	Mean, Squares float64
}

var merge = mpi.NewOp("moments", func(a, b moments) moments {
	n := a.N + b.N
	d := b.Mean - a.Mean
	return moments{n, a.Mean + d*float64(b.N)/float64(n), a.Squares + b.Squares + d*d*float64(a.N*b.N)/float64(n)}
})

type histogram map[string]int

func (h histogram) MarshalBinary() ([]byte, error) { return json.Marshal(map[string]int(h)) }

func (h *histogram) UnmarshalBinary(data []byte) error {
	return json.Unmarshal(data, (*map[string]int)(h))
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		all := []moments{{1, rand.Float64(), 0}, {2, 1, 0}}
		if err := c.Allreduce(all, all, mpi.Sum); err != nil { // BUG: argument
			return err
		}
		h := histogram{}
		if c.Rank() == 0 {
			h["when"] = time.Now().Second()%2 + 1
		}
		if err := c.Bcast(&h, 0); err != nil {
			return err
		}
		started := time.Now()
		if err := c.Bcast(&started, 0); err != nil {
			return err
		}
		for range h["when"] + started.Second()%2 + int(all[0].N) {
			if err := c.Barrier(); err != nil {
				return err
			}
		}
		return nil
	})
}
