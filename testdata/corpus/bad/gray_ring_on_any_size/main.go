//corpus:run -n 6

// The Gray code ring is used on any even size.
package main

import (
	"hash/crc32"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func gray(i uint) uint { return i ^ i>>1 }

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		rank, size := c.Rank(), c.Size()
		swap := func(to, from, tag int) error {
			_, err := c.Sendrecv(rank, to, tag, new(int), from, tag) // BUG: argument
			return err
		}
		below := uint8(rank) - 1
		from := mpi.ProcNull
		if int(below) < size {
			from = int(below)
		}
		to := mpi.ProcNull
		if rank+1 < size {
			to = rank + 1
		}
		if err := swap(to, from, 0); err != nil {
			return err
		}
		rounds := int(math.Ceil(math.Log2(float64(size))))
		for k := range rounds {
			d := int(math.Pow(2, float64(k)))
			if err := swap((rank+d)%size, int(math.Mod(float64(rank-d+size), float64(size))), k); err != nil {
				return err
			}
		}
		if size%2 == 0 { // BUG: argument
			at := 0
			for gray(uint(at)) != uint(rank) {
				at++
			}
			if err := swap(int(gray(uint(at+1)%uint(size))), int(gray(uint(at-1)&uint(size-1))), int(int16(-1))&0x7fff); err != nil { // BUG: argument
				return err
			}
		}
		return swap(size+^rank, size-1-rank, int(crc32.ChecksumIEEE([]byte("mirror"))&mpi.MaxTag))
	})
}
