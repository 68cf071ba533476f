package m

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func counting(rows, cols int, scale float64) *mat.Dense {
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(i, j int, _ float64) float64 { return scale * float64(i*cols+j+1) }, m)
	return m
}

// views returns a reply whose matrices are parts of larger ones.
func views() Reply {
	whole := counting(4, 4, 1)
	return Reply{
		W:   *whole.ColView(1).(*mat.VecDense),
		Cov: mat.NewSymDense(4, whole.RawMatrix().Data).SliceSym(1, 4).(*mat.SymDense),
		All: []mat.Dense{{}, *whole.Slice(1, 3, 1, 4).(*mat.Dense)},
		Ref: whole,
	}
}

func checkViews(t *testing.T, got Reply) {
	want := views()
	if !mat.Equal(&got.W, &want.W) || !mat.Equal(got.Cov, want.Cov) || !got.All[0].IsEmpty() ||
		!mat.Equal(&got.All[1], &want.All[1]) || !mat.Equal((*mat.Dense)(got.Ref), (*mat.Dense)(want.Ref)) {
		t.Errorf("got %+v", got)
	}
}

func TestEmptyMatricesAndViews(t *testing.T) {
	mpitest.Run(t, 1, func(world *mpi.Comm) error {
		s := must(NewS(world))
		got, _, err := s.SendrecvReply(Reply{Done: true, Cov: new(mat.SymDense)}, 0, 0)
		if err != nil || !got.Done || !got.W.IsEmpty() || !got.Cov.IsEmpty() || got.Ref != nil {
			t.Errorf("got %+v, %v", got, err)
		}
		got, _, err = s.SendrecvReply(views(), 0, 0)
		checkViews(t, got)
		return err
	})
}

func TestTypeArgument(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		checkViews(t, must(must(NewBox[Reply](world)).BcastItem(views(), 0)))
		return nil
	})
}

func TestReductions(t *testing.T) {
	mpitest.Run(t, 3, func(world *mpi.Comm) error {
		s := must(NewS(world))
		me := float64(s.Rank() + 1)
		equal := func(got, want mat.Matrix) {
			if !mat.Equal(got, want) {
				t.Errorf("rank %d got %v, want %v", s.Rank(), got, want)
			}
		}
		equal(must(s.AllreduceGrad(counting(3, 3, me).Slice(1, 3, 0, 2).(*mat.Dense))), counting(3, 3, 6).Slice(1, 3, 0, 2))
		equal(must(s.ReduceScatterRows([]*mat.Dense{counting(1, 2, 1), counting(1, 2, 2), counting(1, 2, 3)})), counting(1, 2, 3*me))
		if peak := must(s.ReducePeak(*mat.NewVecDense(2, []float64{me, -me}), 1)); s.Rank() == 1 {
			equal(&peak, mat.NewVecDense(2, []float64{3, -1}))
		}
		if cov := must(s.ExscanCov(mat.NewSymDense(2, []float64{1, 2, 2, 3}))); s.Rank() == 2 {
			equal(cov, mat.NewSymDense(2, []float64{2, 4, 4, 6}))
		} else if s.Rank() == 0 && cov != nil {
			t.Errorf("rank 0 got %v", cov)
		}
		if empty := must(s.AllreduceGrad(new(mat.Dense))); !empty.IsEmpty() {
			t.Errorf("got %v", empty)
		}

		factor := func(x float64) *mat.Dense { return mat.NewDense(2, 2, []float64{1, x, x * x, 0}) }
		equal(must(s.AllreduceChain(factor(me))), times(times(factor(1), factor(2)), factor(3)))

		// As many elements, in another shape.
		_, err := s.AllreduceGrad(counting(2+s.Rank()%2, 3-s.Rank()%2, 1))
		if text := fmt.Sprint(err); !errors.Is(err, mpi.ErrMismatch) || !strings.Contains(text, "*mat.Dense of 3×2") || strings.Contains(text, "barrier") {
			t.Errorf("got %v", err)
		}
		return nil
	})
}
