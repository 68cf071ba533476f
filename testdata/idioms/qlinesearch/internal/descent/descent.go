// Package descent is steepest descent with backtracking. It knows nothing of MPI.
package descent

// A Func is a smooth function.
type Func interface {
	Value(x []float64) (float64, error)
	Gradient(x []float64) ([]float64, error)
}

// Minimize improves x in place, and returns its value.
func Minimize(fn Func, x []float64, iters int) (float64, error) {
	f, err := fn.Value(x)
	if err != nil {
		return 0, err
	}
	y := make([]float64, len(x))
	for range iters {
		g, err := fn.Gradient(x)
		if err != nil {
			return 0, err
		}
		var gg float64
		for _, v := range g {
			gg += v * v
		}
		if gg < 1e-8 {
			break
		}
		for t := 1.0; t > 1e-9; t /= 2 {
			for i := range y {
				y[i] = x[i] - t*g[i]
			}
			fy, err := fn.Value(y)
			if err != nil {
				return 0, err
			}
			if fy <= f-1e-4*t*gg {
				f = fy
				copy(x, y)
				break
			}
		}
	}
	return f, nil
}
