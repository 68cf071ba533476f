// The root alone asks for another total.
package main

import (
	"context"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type commKey struct{}

func commOf(ctx context.Context) *mpi.Comm { return ctx.Value(commKey{}).(*mpi.Comm) }

func total(ctx context.Context, n int) (int, error) {
	return mpi.AllreduceValue(commOf(ctx).WithContext(ctx), n, mpi.Sum) // BUG: collective
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		ctx := context.WithValue(context.Background(), commKey{}, c)
		for step := range 3 {
			if err := ctx.Err(); err != nil {
				return err
			}
			n, err := total(ctx, step) // BUG: collective
			if err != nil {
				return err
			}
			if commOf(ctx).Rank() == 0 { // BUG: collective
				fmt.Println(total(ctx, n)) // BUG: collective
			}
		}
		return c.Barrier() // BUG: collective
	})
}
