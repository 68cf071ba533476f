package study

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
	"gonum.org/v1/gonum/mat"

	"tempering/internal/model"
)

// DataSpec names a file with two columns, or else describes made-up observations.
type DataSpec struct {
	File   string  `json:"file"`
	Points int     `json:"points"`
	Noise  float64 `json:"noise"`
	Seed   uint64  `json:"seed"`
}

// ShareData gives all ranks the observations. Collective.
func ShareData(world *mpi.Comm, spec DataSpec) (model.Data, error) {
	var xy *mat.Dense
	var rows int
	var err error
	if world.Rank() == 0 {
		if xy, err = spec.table(); err == nil {
			rows, _ = xy.Dims()
		}
	}
	if err := world.Agree(err); err != nil {
		return model.Data{}, err
	}
	if err := world.Bcast(&rows, 0); err != nil {
		return model.Data{}, err
	}
	if xy == nil {
		xy = mat.NewDense(rows, 2, nil)
	}
	if err := world.Bcast(xy.RawMatrix().Data, 0); err != nil {
		return model.Data{}, err
	}
	return model.Data{X: mat.Col(nil, 0, xy), Y: mat.Col(nil, 1, xy), Noise: spec.Noise}, nil
}

func (spec DataSpec) table() (*mat.Dense, error) {
	var values []float64
	if spec.File != "" {
		text, err := os.ReadFile(spec.File)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
				continue
			}
			var x, y float64
			if _, err := fmt.Sscan(line, &x, &y); err != nil {
				return nil, fmt.Errorf("%s: %q: %w", spec.File, line, err)
			}
			values = append(values, x, y)
		}
	} else {
		rng := rand.New(rand.NewPCG(spec.Seed, 0))
		for range spec.Points {
			x := 2*rng.Float64() - 1
			values = append(values, x, 0.5-x+1.8*x*x+spec.Noise*rng.NormFloat64())
		}
	}
	if len(values) == 0 {
		return nil, errors.New("no observations")
	}
	return mat.NewDense(len(values)/2, 2, values), nil
}
