package decomp

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

// Relay hands items from neighbour to neighbour until all are home. Collective.
func Relay[T any](l *Line, items []T, cell func(T) int) ([]T, error) {
	me, n := l.Comm.Rank(), l.Comm.Size()
	for {
		var out [2][]T
		stay := items[:0]
		for _, it := range items {
			switch hops := (l.Owner(cell(it)) - me + n) % n; {
			case hops == 0:
				stay = append(stay, it)
			case hops <= n/2:
				out[0] = append(out[0], it)
			default:
				out[1] = append(out[1], it)
			}
		}
		items = stay
		astray, err := mpi.AllreduceValue(l.Comm, len(out[0])+len(out[1]), mpi.Sum)
		if err != nil || astray == 0 {
			return items, err
		}
		for side, dir := range [2]int{1, -1} {
			var in []T
			if err := l.Shift(dir, out[side], &in); err != nil {
				return nil, err
			}
			items = append(items, in...)
		}
	}
}

// Deal sends items straight to their owners, for when the walls have moved. Collective.
func Deal[T any](l *Line, items []T, cell func(T) int) ([]T, error) {
	const tag = 22
	c := l.Comm
	bins := make([][]T, c.Size())
	out, in := make([]int, c.Size()), make([]int, c.Size())
	for _, it := range items {
		r := l.Owner(cell(it))
		bins[r] = append(bins[r], it)
		out[r]++
	}
	if err := c.Alltoall(out, in); err != nil {
		return nil, err
	}
	total := 0
	for _, n := range in {
		total += n
	}
	got := make([]T, total)
	var reqs []*mpi.Request
	at := 0
	for r, n := range in {
		if r == c.Rank() {
			copy(got[at:], bins[r])
		} else if n > 0 {
			reqs = append(reqs, c.Irecv(got[at:at+n], r, tag))
		}
		at += n
	}
	for r, bin := range bins {
		if r == c.Rank() || len(bin) == 0 {
			continue
		}
		if err := c.Send(bin, r, tag); err != nil {
			return nil, err
		}
	}
	return got, mpi.WaitAll(reqs...)
}
