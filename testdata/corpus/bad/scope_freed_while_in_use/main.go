// The second scope is freed before its goroutine starts.
package main

import (
	"context"

	"github.com/mpivet/mpivet/runtime/mpi"
	"golang.org/x/sync/errgroup"
)

//go:generate go tool mpigen

//mpi:scope Stage
type stage struct {
	Block  []complex128 `mpi:"message"`
	Energy float64      `mpi:"allreduce,op=sum"`
	Sizes  int          `mpi:"allgather"`
}

func work(s *Stage) error {
	sizes, err := s.AllgatherSizes(1 + s.Rank()) // BUG: lifecycle
	if err != nil {
		return err
	}
	right, left := (s.Rank()+1)%s.Size(), (s.Rank()+s.Size()-1)%s.Size()
	sending := s.IsendBlock(make([]complex128, sizes[s.Rank()]), right)
	block := make([]complex128, sizes[left])
	if _, err := s.RecvBlockInto(block, left); err != nil {
		return err
	}
	if _, err := sending.Wait(); err != nil {
		return err
	}
	_, err = s.AllreduceEnergy(real(block[0]))
	return err
}

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		first, err := NewStage(world)
		if err != nil {
			return err
		}
		defer first.Free()
		second, err := first.Dup()
		if err != nil {
			return err
		}
		second.Free() // BUG: lifecycle
		group, ctx := errgroup.WithContext(context.Background())
		for _, s := range []*Stage{first, second} {
			group.Go(func() error { return work(s.WithContext(ctx)) }) // BUG: lifecycle
		}
		return group.Wait()
	})
}
