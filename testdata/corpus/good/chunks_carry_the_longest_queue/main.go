// Each rank writes its longest queue into the last slot of every chunk that it sends, so after the Alltoall
// all ranks take the maximum of the same numbers and leave the loop together.
package main

import (
	"fmt"
	"math/rand"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type slot struct {
	Item  int
	Valid bool
	Need  int
}

type exchanger struct {
	c          *mpi.Comm
	chunk      int
	queues     [][]int
	send, recv []slot
}

func (x *exchanger) collocate() {
	n := x.chunk * x.c.Size()
	x.send, x.recv = make([]slot, n), make([]slot, n)
	need := 0
	for _, q := range x.queues {
		need = max(need, len(q))
	}
	for r, q := range x.queues {
		for i, item := range q[:min(len(q), x.chunk)] {
			x.send[r*x.chunk+i] = slot{Item: item, Valid: true}
		}
		x.send[(r+1)*x.chunk-1].Need = need
	}
}

func (x *exchanger) deliver() error {
	for {
		x.collocate()
		if err := x.c.Alltoall(x.send, x.recv); err != nil {
			return err
		}
		need := 0
		for r := range x.c.Size() {
			need = max(need, x.recv[(r+1)*x.chunk-1].Need)
		}
		if need <= x.chunk {
			return nil
		}
		x.chunk = need
	}
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		x := &exchanger{c: c, chunk: 2, queues: make([][]int, c.Size())}
		for i := range rand.Intn(10) {
			to := rand.Intn(c.Size())
			x.queues[to] = append(x.queues[to], i)
		}
		err := x.deliver()
		fmt.Println(c.Rank(), x.chunk)
		return err
	})
}
