// Package response sweeps the frequency of a point force, by superposing modes.
package response

import (
	"math"
	"math/cmplx"

	"github.com/mpivet/mpivet/runtime/mpi"

	"drumhead/internal/deck"
	"drumhead/internal/eigen"
	"drumhead/internal/mesh"
)

const (
	tagReady = 11 // with the last chunk's samples
	tagChunk = 12
	tagStop  = 13

	chunk = 6
)

type Sample struct {
	Index           int
	Freq, Amplitude float64
}

type sweep struct {
	deck.Response
	values, at []float64
}

// atPoint gives all ranks the modes' values at the node nearest to a point.
func atPoint(c *mpi.Comm, p *mesh.Part, m *eigen.Modes, x, y float64) ([]float64, error) {
	mine, node := mpi.Loc[float64]{Value: math.Inf(1), Rank: c.Rank()}, -1
	for i, n := range p.Nodes {
		if d := math.Hypot(n.X-x, n.Y-y); d < mine.Value {
			mine.Value, node = d, i
		}
	}
	var best mpi.Loc[float64]
	if err := c.Allreduce(mine, &best, mpi.MinLoc); err != nil {
		return nil, err
	}
	at := make([]float64, len(m.Values))
	if best.Rank == c.Rank() {
		for j, shape := range m.Shapes {
			at[j] = shape[node]
		}
	}
	err := c.Bcast(at, best.Rank)
	return at, err
}

func (s *sweep) evaluate(first, end int) []Sample {
	var out []Sample
	for i := first; i < min(end, s.Points); i++ {
		f := s.From + (s.To-s.From)*float64(i)/float64(max(s.Points-1, 1))
		w := 2 * math.Pi * f
		var h complex128
		for j, lambda := range s.values {
			h += complex(s.at[j]*s.at[j], 0) / complex(lambda-w*w, 2*s.Damping*w*math.Sqrt(lambda))
		}
		out = append(out, Sample{i, f, cmplx.Abs(h)})
	}
	return out
}

func (s *sweep) dispatch(c *mpi.Comm) ([]Sample, error) {
	curve := make([]Sample, s.Points)
	next := 0
	for busy := c.Size() - 1; busy > 0; {
		var got []Sample
		st, err := c.Recv(&got, mpi.AnySource, tagReady)
		if err != nil {
			return nil, err
		}
		for _, sample := range got {
			curve[sample.Index] = sample
		}
		tag := tagChunk
		if next >= s.Points {
			tag = tagStop
			busy--
		}
		if err := c.Send(next, st.Source, tag); err != nil {
			return nil, err
		}
		next += chunk
	}
	return curve, nil
}

func (s *sweep) serve(c *mpi.Comm) error {
	var done []Sample
	for {
		if err := c.Send(done, deck.Master, tagReady); err != nil {
			return err
		}
		var first int
		st, err := c.Recv(&first, deck.Master, mpi.AnyTag)
		if err != nil || st.Tag == tagStop {
			return err
		}
		done = s.evaluate(first, first+chunk)
	}
}

// Curve is collective, and returns the samples on the master.
func Curve(c *mpi.Comm, p *mesh.Part, m *eigen.Modes, r deck.Response) ([]Sample, error) {
	at, err := atPoint(c, p, m, r.X, r.Y)
	if err != nil {
		return nil, err
	}
	s := &sweep{r, m.Values, at}
	switch {
	case c.Size() == 1:
		return s.evaluate(0, r.Points), nil
	case c.Rank() == deck.Master:
		return s.dispatch(c)
	}
	return nil, s.serve(c)
}
