package bench

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"nascg/internal/matrix"
	"nascg/procgrid"
)

// load fills x from a file that save wrote. The top process row takes the
// pieces from rank 0, and passes them down the columns.
func load(a *matrix.Matrix, x []float64, path string) error {
	g := a.Grid
	var whole []float64
	var err error
	if g.All.Rank() == 0 {
		whole, err = readUnitVector(path, a.N)
	}
	if err := g.All.Agree(err); err != nil {
		return err
	}
	if g.MyRow == 0 {
		counts := make([]int, g.NCols)
		for c := range counts {
			counts[c] = procgrid.Part(a.N, g.NCols, c).Len()
		}
		if err := g.Row.Scatterv(whole, counts, x, 0); err != nil {
			return err
		}
	}
	return g.Col.Bcast(x, 0)
}

func readUnitVector(path string, n int) ([]float64, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var v []float64
	norm := 0.0
	for _, word := range strings.Fields(string(text)) {
		x, err := strconv.ParseFloat(word, 64)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		v = append(v, x)
		norm = math.Hypot(norm, x)
	}
	if len(v) != n || !(norm > 0) || math.IsInf(norm, 0) {
		return nil, fmt.Errorf("%s: not a nonzero vector of order %d", path, n)
	}
	for i := range v {
		v[i] /= norm
	}
	return v, nil
}
