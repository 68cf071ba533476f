// Package sample declares scopes with every kind of field and form of type. Its
// generated files are the generator's golden output, and its tests run them.
package sample

import (
	"cmp"
	"slices"

	"github.com/mpivet/mpivet/gen/internal/sample/geom"
)

//go:generate go tool mpigen

// Values has every kind, on flat values.
//
//mpi:scope Values
type values struct {
	// Message carries its own comment
	// into the wrappers.
	Message   Cell     `mpi:"message"`
	Keyed     Cell     `mpi:"message,keyed"`
	Step      struct{} `mpi:"barrier"` // A comment on the line is carried too.
	Other     struct{} `mpi:"barrier"`
	Bcast     Cell     `mpi:"bcast"`
	Twin      Cell     `mpi:"bcast"`
	Reduce    int      `mpi:"reduce,op=sum"`
	Allreduce geom.Vec `mpi:"allreduce,op=geom.Vec.Add"`
	Scan      int      `mpi:"scan,op=last"`
	Exscan    int      `mpi:"exscan,op=sum"`
	Share     int      `mpi:"reducescatter,op=last"`
	Gather    Cell     `mpi:"gather"`
	Allgather geom.Vec `mpi:"allgather"`
	Scatter   Cell     `mpi:"scatter"`
	Alltoall  Cell     `mpi:"alltoall"`
}

// Buffers has every kind, on slices of flat values.
//
//mpi:scope Buffers
type buffers struct {
	Message   []float64 `mpi:"message"`
	Keyed     Row       `mpi:"message,keyed"`
	Bcast     Row       `mpi:"bcast"`
	Reduce    []int     `mpi:"reduce,op=sum"`
	Allreduce Row       `mpi:"allreduce,op=max"`
	Scan      []int     `mpi:"scan,op=last"`
	Exscan    []int     `mpi:"exscan,op=sum"`
	Share     []int     `mpi:"reducescatter,op=sum"`
	Gather    Row       `mpi:"gather"`
	Allgather Row       `mpi:"allgather"`
	Scatter   Row       `mpi:"scatter"`
	Alltoall  Row       `mpi:"alltoall"`
}

// Coded has every kind, on types that need a codec.
//
//mpi:scope Coded
type coded struct {
	Message   Note   `mpi:"message"`
	Keyed     []Note `mpi:"message,keyed"`
	Bcast     Note   `mpi:"bcast"`
	Reduce    string `mpi:"reduce,op=geom.Longer"`
	Allreduce Note   `mpi:"allreduce,op=joinNotes"`
	Scan      []int  `mpi:"scan,op=concat"`
	Exscan    Note   `mpi:"exscan,op=joinNotes"`
	Share     []int  `mpi:"reducescatter,op=concat"`
	Gather    Note   `mpi:"gather"`
	Allgather *Chain `mpi:"allgather"`
	Scatter   Note   `mpi:"scatter"`
	Alltoall  []Note `mpi:"alltoall"`
}

// Generic has every kind, on types that depend on its parameters.
//
//mpi:scope Generic
type generic[T any, N ~int] struct {
	Message   T               `mpi:"message"`
	Keyed     []T             `mpi:"message,keyed"`
	Bcast     *Tree[T]        `mpi:"bcast"`
	Reduce    N               `mpi:"reduce,op=sum"`
	Allreduce []T             `mpi:"allreduce,op=concat"`
	Scan      []N             `mpi:"scan,op=last"`
	Exscan    []T             `mpi:"exscan,op=concat[[]T]"`
	Share     N               `mpi:"reducescatter,op=max"`
	Gather    []N             `mpi:"gather"`
	Allgather Pair[string, T] `mpi:"allgather"`
	Scatter   []N             `mpi:"scatter"`
	Alltoall  map[N]T         `mpi:"alltoall"`
}

//mpi:scope Extremes
type extremes[T cmp.Ordered] struct {
	Least T `mpi:"allreduce,op=min"`
}

//mpi:scope forms
type formsScope struct {
	structure  Structure  `mpi:"message"`
	marshalers Marshalers `mpi:"message"`
	lossy      Lossy      `mpi:"message"`
	chain      *Chain     `mpi:"message"`
	nest       Nest       `mpi:"message"`
	trie       Trie       `mpi:"message"`
}

func last[T ~int](_, b T) T { return b }

func concat[S ~[]E, E any](a, b S) S { return slices.Concat(a, b) }

func joinNotes(a, b Note) Note { return Note{a.Text + b.Text, concat(a.Ranks, b.Ranks)} }
