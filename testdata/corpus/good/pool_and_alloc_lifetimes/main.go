// An arena of mpi.Alloc memory is carved up, reset between steps and freed once.
package main

import (
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type arena struct {
	memory []float64
	used   int
}

func (a *arena) take(n int) []float64 {
	a.used += n
	return a.memory[a.used-n : a.used : a.used]
}

var scratch = sync.Pool{New: func() any { return new([64]byte) }}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		n := 4 * len(os.Args)
		a := arena{memory: mpi.Alloc[float64](3 * n)}
		right, left := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
		for range 4 {
			a.used = 0
			in, out := a.take(n), a.take(n)
			r, s := c.Irecv(in, left, 0), c.Isend(out, right, 0)
			work := a.take(n)
			copy(work, out)
			other := scratch.Get().(*[64]byte)
			other[0]++
			scratch.Put(other)
			if err := mpi.WaitAll(r, s); err != nil {
				return err
			}
		}
		kept := slices.Clone(a.memory)
		mpi.Free(a.memory)
		fmt.Println(len(a.memory), kept[0])
		a.memory = mpi.Alloc[float64](1)
		defer mpi.Free(a.memory)
		return c.Bcast(a.memory, 0)
	})
}
