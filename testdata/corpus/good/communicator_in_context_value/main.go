// The communicator travels in a context, and a logger hides behind slog.
package main

import (
	"context"
	"log/slog"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type commKey struct{}

func commOf(ctx context.Context) *mpi.Comm { return ctx.Value(commKey{}).(*mpi.Comm) }

func total(ctx context.Context, n int) (int, error) {
	return mpi.AllreduceValue(commOf(ctx).WithContext(ctx), n, mpi.Sum)
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		ctx := context.WithValue(context.Background(), commKey{}, c)
		for step := range 3 {
			if err := ctx.Err(); err != nil {
				return err
			}
			n, err := total(ctx, step)
			if err != nil {
				return err
			}
			if commOf(ctx).Rank() == 0 {
				slog.InfoContext(ctx, "step", "cells", n)
			}
		}
		return c.Barrier()
	})
}
