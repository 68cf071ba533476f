package m

import (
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
