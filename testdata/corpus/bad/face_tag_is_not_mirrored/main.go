//corpus:run -n 3

// A face is expected with its own tag, not the opposite face's.
package main

import (
	"flag"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var periodic = flag.Bool("periodic", true, "wrap around")

func factor(n int) [3]int {
	dims := [3]int{1, 1, 1}
	for p := 2; n > 1; {
		if n%p != 0 {
			p++
			continue
		}
		dims[slices.Index(dims[:], slices.Min(dims[:]))] *= p
		n /= p
	}
	return dims
}

type topology struct{ dims, at [3]int }

func (t topology) neighbour(axis, step int) int {
	t.at[axis] += step
	if t.at[axis] < 0 || t.at[axis] >= t.dims[axis] {
		if !*periodic {
			return mpi.ProcNull
		}
		t.at[axis] = (t.at[axis] + t.dims[axis]) % t.dims[axis]
	}
	return (t.at[2]*t.dims[1]+t.at[1])*t.dims[0] + t.at[0]
}

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		d, r := factor(c.Size()), c.Rank()
		t := topology{d, [3]int{r % d[0], r / d[0] % d[1], r / d[0] / d[1]}}
		var send, recv [6][]float64
		var reqs [12]*mpi.Request
		for face := range 6 {
			area := []int{6, 8, 12}[face/2]
			send[face], recv[face] = make([]float64, area), make([]float64, area)
			peer := t.neighbour(face/2, 2*(face&1)-1)
			reqs[face] = c.Irecv(recv[face], peer, face)   // BUG: deadlock
			reqs[6+face] = c.Isend(send[face], peer, face) // BUG: deadlock
		}
		return mpi.WaitAll(reqs[:]...) // BUG: deadlock
	})
}
