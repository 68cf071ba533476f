// Ranks agree on the time of the next event, which each keeps in a heap.
package main

import (
	"container/heap"
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

type times []float64

func (t times) Len() int           { return len(t) }
func (t times) Less(i, j int) bool { return t[i] < t[j] }
func (t times) Swap(i, j int)      { t[i], t[j] = t[j], t[i] }
func (t *times) Push(x any)        { *t = append(*t, x.(float64)) }
func (t *times) Pop() any          { old := *t; x := old[len(old)-1]; *t = old[:len(old)-1]; return x }
func run(world *mpi.Comm) error {
	var queue times
	for range 3 {
		heap.Push(&queue, rand.Float64())
	}
	for {
		next := math.Inf(1)
		if queue.Len() > 0 {
			next = queue[0]
		}
		first, err := mpi.AllreduceValue(world, next, mpi.Min)
		if err != nil {
			return err
		}
		if math.IsInf(first, 1) {
			return nil
		}
		if next == first {
			heap.Pop(&queue)
		}
	}
}
