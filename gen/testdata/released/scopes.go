// Package released has a field of each shape, and each form of type, as the first release knew them.
package released

import "time"

type Key struct {
	A int
	B int `mpi:"-"`
}

type Node struct {
	Name   string
	Live   bool
	Born   time.Time
	Data   []float64
	Hollow [0]string
	Kids   []Node
	Index  map[Key]*Node
	Next   *Node
}

func join(a, b string) string { return a + b }

func last[T any](_, b T) T { return b }

// Old has a comment.
//
//mpi:scope Old
type old struct {
	Face  []float64 `mpi:"message,keyed"`
	Node  Node      `mpi:"message"` // So has this.
	Step  struct{}  `mpi:"barrier"`
	Size  int       `mpi:"bcast"`
	Text  string    `mpi:"allreduce,op=join"`
	Last  int       `mpi:"scan,op=last"`
	Job   []int     `mpi:"scatter"`
	Count int       `mpi:"alltoall"`
}
