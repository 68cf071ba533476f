//corpus:unseen

// A rank leaves when its own queue is empty.
package main

import (
	"container/heap"
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type queue []float64

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i] < q[j] }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)        { *q = append(*q, x.(float64)) }
func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		var events queue
		for range 1 + 3*c.Rank() {
			heap.Push(&events, 10*rand.Float64())
		}
		for {
			if events.Len() == 0 { // BUG: collective
				return nil // BUG: collective
			}
			earliest := math.Inf(1) // BUG: collective
			if events.Len() > 0 {
				earliest = events[0]
			}
			if err := c.Allreduce(&earliest, &earliest, mpi.Min); err != nil { // BUG: collective
				return err
			}
			if math.IsInf(earliest, 1) {
				return nil
			}
			for events.Len() > 0 && events[0] < earliest+1 {
				heap.Pop(&events)
			}
		}
	})
}
