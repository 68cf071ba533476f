// Each step waits for the last one's requests again, which have long completed. The peer comes from data.
package main

import (
	"hash/fnv"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		h := fnv.New32()
		h.Write([]byte(os.Getenv("PAGERANK_SEED")))
		shift := int(h.Sum32()>>1) % c.Size()
		in, out := make([]float64, 4), make([]float64, 4)
		var reqs []*mpi.Request
		for range 3 {
			if err := mpi.WaitAll(reqs...); err != nil {
				return err
			}
			reqs = []*mpi.Request{c.Irecv(in, (c.Rank()+c.Size()-shift)%c.Size(), 0), c.Isend(out, (c.Rank()+shift)%c.Size(), 0)}
			if err := mpi.WaitAll(reqs...); err != nil {
				return err
			}
			if os.Getenv("PAGERANK_QUIET") != "" {
				continue
			}
			if err := c.Barrier(); err != nil {
				return err
			}
		}
		return nil
	})
}
