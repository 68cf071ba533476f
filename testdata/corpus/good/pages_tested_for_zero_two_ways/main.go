// The receiver asks whether a count is above zero, and the sender whether it is zero.
package main

import (
	"hash/crc32"
	"math/rand/v2"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		me, size := c.Rank(), c.Size()
		out := make([][]byte, size)
		for range rand.IntN(20) {
			key := []byte(strconv.Itoa(rand.Int()))
			p := crc32.ChecksumIEEE(key) % uint32(size)
			out[p] = append(out[p], key...)
		}
		sendCounts, recvCounts := make([]int, size), make([]int, size)
		for p := range size {
			sendCounts[p] = min(64, len(out[p])-min(8, len(out[p])))
		}
		if err := c.Alltoall(sendCounts, recvCounts); err != nil {
			return err
		}
		var reqs []*mpi.Request
		for p := range size {
			if p != me && recvCounts[p] > 0 {
				reqs = append(reqs, c.Irecv(make([]byte, recvCounts[p]), p, 0))
			}
		}
		for i := 1; i < size; i++ {
			p := (me + i) % size
			if sendCounts[p] == 0 {
				continue
			}
			if err := c.Send(out[p][:sendCounts[p]], p, 0); err != nil {
				return err
			}
		}
		return mpi.WaitAll(reqs...)
	})
}
