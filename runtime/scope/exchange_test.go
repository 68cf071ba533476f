package scope_test

import (
	"errors"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func column(grid []float64, j int) *mpi.View[float64] { return mpi.Strided(grid[j:], 2, 1, 3) }

func TestViews(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		f := newFarm(world)
		me, peer := float64(f.Rank()), 1-f.Rank()
		grid := []float64{me, -1, -1, me + 2, -1, -1}
		must(f.SendrecvFaceView(column(grid, 0), peer, 5, column(grid, 1), peer, 5))
		pending := f.IrecvFaceView(column(grid, 2), peer, 6)
		same(errors.Is(failure(f.RecvFaceView(column(grid, 2), peer, 7)), mpi.ErrBuffer), true)
		ok(f.SendFaceView(column(grid, 1), peer, 6))
		must(pending.Wait())
		same(grid, []float64{me, 1 - me, me, me + 2, 3 - me, me + 2})

		// A view matches a slice.
		sent := f.IsendFaceView(column(grid, 0), peer, 0)
		got, _, err := f.Recv(peer)
		same(must(got, err), FarmMessage[[]string](FarmFace[[]string]{[]float64{1 - me, 3 - me}}))
		return failure(sent.Wait())
	})
}

func TestExchange(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		f := newFarm(world)
		peer := 1 - f.Rank()
		grid, row := make([]float64, 6), make([]float64, 2)
		var mine, theirs int
		// Task has the tag 0, and yet never pairs with Face's key 0.
		x := must(f.NewExchange(
			f.SendToTask(&mine, peer), f.SendToFaceView(column(grid, 0), peer, 0), f.SendToFace(grid[:1], peer, 1),
			f.RecvFromFaceView(mpi.Indexed(grid, []int{1}), peer, 1), f.RecvFromFace(row, peer, 0), f.RecvFromTask(&theirs, peer)))
		for step := range 3 {
			mine, grid[0], grid[3] = step+f.Rank(), float64(step), float64(f.Rank())
			ok(x.Run())
			same([]any{theirs, row, grid[1]}, []any{step + peer, []float64{float64(step), float64(peer)}, float64(step)})
		}
		ok(x.Free())

		_, err := f.NewExchange(f.SendToTask(&mine, peer), f.RecvFromFace(row, peer, 0))
		same(errors.Is(err, mpi.ErrMismatch), true)
		says(t, err, "Farm.NewExchange at exchange_test.go", "Farm.SendToTask at exchange_test.go", "(2 x float64, key 0)")
		return nil
	})
}
