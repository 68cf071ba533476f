// Package model has the linear models that are compared.
package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

type Family int32

const (
	Polynomial Family = iota
	Fourier
)

var familyNames = []string{"polynomial", "fourier"}

func (f Family) String() string { return familyNames[f] }

func (f *Family) UnmarshalJSON(text []byte) error {
	i := slices.IndexFunc(familyNames, func(name string) bool { return `"`+name+`"` == string(text) })
	if i < 0 {
		return fmt.Errorf("unknown family %s", text)
	}
	*f = Family(i)
	return nil
}

type Data struct {
	X, Y  []float64
	Noise float64
}

// Linear is a sum of basis functions with normal priors on their weights.
type Linear struct {
	data   Data
	width  float64
	design *mat.Dense
}

func New(family Family, order int, width float64, data Data) (*Linear, error) {
	var basis func(j int, x float64) float64
	dim := order + 1
	switch family {
	case Polynomial:
		basis = func(j int, x float64) float64 { return math.Pow(x, float64(j)) }
	case Fourier:
		dim = 2*order + 1
		basis = func(j int, x float64) float64 {
			return math.Cos(math.Pi * (float64((j+1)/2)*x - float64(j%2)/2))
		}
	default:
		return nil, fmt.Errorf("unknown family %d", int(family))
	}
	m := &Linear{data: data, width: width, design: mat.NewDense(len(data.X), dim, nil)}
	m.design.Apply(func(i, j int, _ float64) float64 { return basis(j, data.X[i]) }, m.design)
	return m, nil
}

func (m *Linear) Dim() int { return m.design.RawMatrix().Cols }

func (m *Linear) Draw(rng *rand.Rand, theta []float64) {
	for j := range theta {
		theta[j] = m.width * rng.NormFloat64()
	}
}

func (m *Linear) LogPrior(theta []float64) float64 {
	return -0.5 * floats.Dot(theta, theta) / (m.width * m.width)
}

func (m *Linear) LogLikelihood(theta []float64) float64 {
	var chi2 float64
	for i, y := range m.data.Y {
		r := (y - floats.Dot(m.design.RawRowView(i), theta)) / m.data.Noise
		chi2 += r * r
	}
	return -0.5*chi2 - float64(len(m.data.Y))*math.Log(m.data.Noise*math.Sqrt(2*math.Pi))
}
