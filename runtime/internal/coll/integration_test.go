//go:build integration

package coll_test

import (
	"errors"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func TestEveryAlgorithmOverOtherTransports(t *testing.T) {
	for _, transports := range otherTransports() {
		t.Run(transports, func(t *testing.T) { testEveryAlgorithm(t, transports) })
	}
}

func TestThousandRanks(t *testing.T) {
	ranks(1024).test(t, func(c *mpi.Comm) error {
		var all []int
		sum, err := mpi.AllreduceValue(c, c.Rank(), mpi.Sum)
		if err := errors.Join(err, same(sum, 1023*512), c.Allgatherv(c.Rank(), &all, nil)); err != nil {
			return err
		}
		row, err := c.Split(c.Rank()/32, 0)
		if err != nil {
			return err
		}
		return errors.Join(same(all[1023-c.Rank()], 1023-c.Rank()), same(row.Rank(), c.Rank()%32),
			expect(c.BarrierTag(map[int]string{700: "odd"}[c.Rank()]), mpi.ErrMismatch, "ranks 0-699, 701-1023", "rank 700"))
	})
}
