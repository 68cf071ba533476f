// Package nn is the network: Gaussian features, then dense layers, then softmax.
package nn

import (
	"math"
	"math/rand/v2"
	"slices"

	"rbftrain/internal/kmeans"
)

// A Layer has a row of In weights and a bias for each output.
type Layer struct {
	In, Out           int
	W, Grad, Velocity []float32
}

type Net struct {
	Centres []float32
	Layers  []*Layer
}

func New(dim int, widths ...int) *Net {
	n := &Net{Centres: make([]float32, dim*widths[0])}
	for i, out := range widths[1:] {
		size := (widths[i] + 1) * out
		n.Layers = append(n.Layers, &Layer{widths[i], out, make([]float32, size), make([]float32, size), make([]float32, size)})
	}
	return n
}

func (n *Net) Randomize(rng *rand.Rand) {
	for _, l := range n.Layers {
		for i := range l.W {
			l.W[i] = float32(rng.NormFloat64() / math.Sqrt(float64(l.In)))
		}
	}
}

// Tensors lists all that a checkpoint must hold.
func (n *Net) Tensors() [][]float32 {
	t := [][]float32{n.Centres}
	for _, l := range n.Layers {
		t = append(t, l.W, l.Velocity)
	}
	return t
}

// Forward returns the input of every layer, and last the probabilities of the classes.
func (n *Net) Forward(x []float32) [][]float32 {
	var in []float32
	for c := range slices.Chunk(n.Centres, len(x)) {
		in = append(in, float32(math.Exp(-2*float64(kmeans.Dist2(x, c))/float64(len(x)))))
	}
	acts := [][]float32{in}
	for k, l := range n.Layers {
		out := make([]float32, l.Out)
		for o := range out {
			row := l.W[o*(l.In+1):]
			out[o] = row[l.In]
			for i, v := range in {
				out[o] += row[i] * v
			}
			if k < len(n.Layers)-1 {
				out[o] = float32(math.Tanh(float64(out[o])))
			}
		}
		acts, in = append(acts, out), out
	}
	var total float32
	top := slices.Max(in)
	for i, v := range in {
		in[i] = float32(math.Exp(float64(v - top)))
		total += in[i]
	}
	for i := range in {
		in[i] /= total
	}
	return acts
}

// Backward sets the gradients for a batch, which may be empty. It calls ready
// with each layer's gradient as soon as that is final, last layer first.
func (n *Net) Backward(xs [][]float32, ys []int32, ready func(grad []float32) error) error {
	acts, deltas := make([][][]float32, len(xs)), make([][]float32, len(xs))
	for s, x := range xs {
		acts[s] = n.Forward(x)
		deltas[s] = acts[s][len(n.Layers)]
		deltas[s][ys[s]]--
	}
	for k, l := range slices.Backward(n.Layers) {
		clear(l.Grad)
		for s, delta := range deltas {
			in, back := acts[s][k], make([]float32, l.In)
			for o, d := range delta {
				at := o * (l.In + 1)
				l.Grad[at+l.In] += d
				for i, v := range in {
					l.Grad[at+i] += d * v
					back[i] += d * l.W[at+i] * (1 - v*v)
				}
			}
			deltas[s] = back
		}
		if err := ready(l.Grad); err != nil {
			return err
		}
	}
	return nil
}

// Update takes a step with momentum.
func (n *Net) Update(rate float32) {
	for _, l := range n.Layers {
		for i, g := range l.Grad {
			l.Velocity[i] = 0.8*l.Velocity[i] - rate*g
			l.W[i] += l.Velocity[i]
		}
	}
}
