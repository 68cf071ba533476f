//corpus:unseen

// The corner that is being sent is written.
package main

import (
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type faces struct {
	west, east [4]float64
	count      int
	corners    [2][2][3]float64
}

var depth = flag.Int("depth", 2, "ghost depth")

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		right, left := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
		all := make([]faces, 2)
		in, out := &all[0], &all[1]
		g := *depth
		line := make([]float64, 10+2*g)
		n := len(line)
		reqs := []*mpi.Request{
			c.Irecv(&in.west, left, 0), c.Irecv(in.east[:], right, 1),
			c.Isend(&out.east, right, 0), c.Isend(out.west, left, 1),
			c.Irecv(&in.corners[0][1], left, 2), c.Isend(&in.corners[1][0], right, 2), // BUG: inflight
			c.Irecv(line[:g], left, 3), c.Irecv(line[n-g:], right, 4),
			c.Isend(line[n-2*g:n-g], right, 3), c.Isend(line[g:2*g], left, 4),
		}
		in.count = len(in.west) + len(line[:g]) + cap(in.east[:])
		out.west[0] = out.east[0]
		in.corners[1][0][2] = in.corners[1][1][2] // BUG: inflight
		for i := range in.west {
			in.count += i
		}
		for i := 2 * g; i < n-2*g; i++ {
			line[i] = line[i-g] + line[i+g]
		}
		return mpi.WaitAll(reqs...)
	})
}
