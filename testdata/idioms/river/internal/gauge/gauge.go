// Package gauge compares simulated flows with records.
package gauge

import (
	"math/rand"

	"github.com/mpivet/mpivet/runtime/mpi"

	"river/internal/catchment"
	"river/internal/hydro"
	"river/internal/routing"
)

// Station is a gauge in one of this rank's basins.
type Station struct {
	Basin    int
	Observed []float64
	variance float64
}

// Set is this rank's stations.
type Set struct {
	model    *routing.Model
	stations []Station
}

// Twin makes noisy records from a run with known parameters.
func Twin(m *routing.Model, ct *catchment.Catchment, truth hydro.Params) (*Set, error) {
	if err := m.Simulate(truth); err != nil {
		return nil, err
	}

	s := &Set{model: m}
	for _, b := range m.Mine {
		if !ct.Basins[b].Gauged {
			continue
		}
		rng := rand.New(rand.NewSource(int64(b)))
		st := Station{Basin: b}
		for _, q := range m.Flow[b][catchment.Warmup:] {
			st.Observed = append(st.Observed, q*(1+0.05*rng.NormFloat64()))
		}
		st.variance = spread(st.Observed)
		s.stations = append(s.stations, st)
	}

	return s, nil
}

func spread(q []float64) float64 {
	mean, sum := 0.0, 1e-12
	for _, v := range q {
		mean += v / float64(len(q))
	}
	for _, v := range q {
		sum += (v - mean) * (v - mean)
	}
	return sum
}

// Efficiency simulates p and averages the Nash-Sutcliffe scores over team.
func (s *Set) Efficiency(team *mpi.Comm, p hydro.Params) (float64, error) {
	if err := s.model.Simulate(p); err != nil {
		return 0, err
	}

	var sums [2]float64
	for _, st := range s.stations {
		for t, q := range s.model.Flow[st.Basin][catchment.Warmup:] {
			d := q - st.Observed[t]
			sums[0] += d * d / st.variance
		}

		sums[1]++
	}

	if err := team.Allreduce(sums[:], sums[:], mpi.Sum); err != nil {
		return 0, err
	}

	return 1 - sums[0]/sums[1], nil
}
