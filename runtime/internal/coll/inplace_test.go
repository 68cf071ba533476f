package coll_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Each call must give with InPlace what it gives with two buffers.
func TestInPlace(t *testing.T) {
	for _, j := range []job{ranks(1), {hosts: make([]int, 3), strict: true}, {hosts: []int{0, 0, 1, 1}}} {
		j.test(t, func(c *mpi.Comm) (err error) {
			p, me := c.Size(), c.Rank()
			root := p - 1
			rooted := func(place, other any) any {
				if me == root {
					return place
				}
				return other
			}
			for _, n := range []int{2, 300, 5000} {
				counts := slices.Repeat([]int{n}, p)
				fresh := func() []int {
					all := make([]int, n*p)
					for i := range all {
						all[i] = i + me<<20
					}
					return all
				}
				mine := fresh()[me*n:][:n]
				for _, call := range []struct {
					name string
					send []int
					run  func(send, recv any) error
				}{
					{"Gather", mine, func(s, r any) error { return c.Gather(rooted(s, mine), r, root) }},
					{"Gatherv", mine, func(s, r any) error { return c.Gatherv(rooted(s, mine), r, counts, root) }},
					{"Allgather", mine, func(s, r any) error { return wait(c.Iallgather(s, r)) }},
					{"Allgatherv", mine, func(s, r any) error { return c.Allgatherv(s, r, counts) }},
					{"Alltoall", fresh(), c.Alltoall},
					{"Alltoallv", fresh(), func(s, r any) error { return c.Alltoallv(s, counts, r, counts) }},
					{"Reduce", fresh(), func(s, r any) error { return c.Reduce(rooted(s, fresh()), r, mpi.Sum, root) }},
					{"Exscan", fresh(), func(s, r any) error { return c.Exscan(s, r, mpi.Sum) }},
				} {
					want, got, resizable, backwards := fresh(), fresh(), fresh(), fresh()
					err = errors.Join(err, call.run(call.send, want))
					indexes := make([]int, len(got))
					for i := range indexes {
						indexes[i] = len(got) - 1 - i
					}
					slices.Reverse(backwards)
					err = errors.Join(err, call.run(mpi.InPlace, got), call.run(mpi.InPlace, &resizable), call.run(mpi.InPlace, mpi.Indexed(backwards, indexes)))
					slices.Reverse(backwards)
					if !slices.Equal(got, want) || !slices.Equal(resizable, want) || !slices.Equal(backwards, want) {
						err = errors.Join(err, errors.New(call.name+" gives something else in place"))
					}
				}
				all, block, blockv := fresh(), make([]int, n), make([]int, n)
				err = errors.Join(err, c.Scatter(all, rooted(mpi.InPlace, block), root), c.Scatterv(all, counts, rooted(mpi.InPlace, blockv), root),
					same(slices.Equal(all, fresh()), true), same(block, blockv), same(me == root || block[1] == me*n+1+root<<20, true))
			}
			return err
		})
	}
}

func TestTheTypeOfAnEmptyBufferDoesNotCount(t *testing.T) {
	ranks(3).test(t, func(c *mpi.Comm) error {
		var part, empty, sum any = []int{c.Rank()}, []int{}, new(int)
		if c.Rank() == 0 {
			part, empty, sum = []float32{}, []float32{}, nil
		}
		var all, none []int
		return errors.Join(c.Allgatherv(part, &all, nil), same(all, []int{1, 2}), c.Gatherv(part, all, []int{0, 1, 1}, 0),
			c.Scatterv(all, []int{0, 1, 1}, part, 1), c.Bcast(empty, 1), c.Allgather(empty, &none), c.Allreduce(empty, empty, mpi.Sum),
			c.Exscan(1, sum, mpi.Sum), same(sum == nil || *sum.(*int) == c.Rank(), true))
	})
}
