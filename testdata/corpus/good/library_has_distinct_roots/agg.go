// The aggregators' ranks are distinct, since there are no more aggregators than ranks.
// So in one round a rank is the root of at most one Igatherv, and only that one receives into in.
package agground

import (
	"fmt"
	"sort"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type Writer struct {
	c     *mpi.Comm
	ranks []int
}

func New(c *mpi.Comm, aggregators int) *Writer {
	aggregators = max(1, min(aggregators, c.Size()))
	w := &Writer{c: c}
	for a := range aggregators {
		w.ranks = append(w.ranks, a*c.Size()/aggregators)
	}
	return w
}

// Flush hands sorted indexes to the aggregators, a stripe for each in every round.
func (w *Writer) Flush(pending []int) error {
	const stripe = 4
	c, last := w.c, -1
	if n := len(pending); n > 0 {
		last = pending[n-1]
	}
	last, err := mpi.AllreduceValue(c, last, mpi.Max)
	if err != nil {
		return err
	}
	for base := 0; base <= last; {
		var reqs []*mpi.Request
		var in []int
		for _, r := range w.ranks {
			base += stripe
			k := sort.SearchInts(pending, base)
			if r == c.Rank() {
				reqs = append(reqs, c.Igatherv(pending[:k], &in, nil, r))
			} else {
				reqs = append(reqs, c.Igatherv(pending[:k], nil, nil, r))
			}
			pending = pending[k:]
		}
		if err := mpi.WaitAll(reqs...); err != nil {
			return err
		}
		fmt.Println(in)
	}
	return nil
}
