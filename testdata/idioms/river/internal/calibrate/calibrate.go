// Package calibrate is a parallel dynamically dimensioned search.
package calibrate

import (
	"math"
	"math/rand"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"

	"river/internal/gauge"
	"river/internal/hydro"
)

// Settings end the search.
type Settings struct {
	Rounds int
	Target float64
	Budget time.Duration
}

// Candidate is a parameter set and its efficiency.
type Candidate struct {
	Params hydro.Params
	Score  float64
}

var better = mpi.NewOp("better", func(a, b Candidate) Candidate {
	if b.Score > a.Score {
		return b
	}
	return a
})

// Search has each team try one candidate in a round.
type Search struct {
	Settings
	World, Team *mpi.Comm
	Gauges      *gauge.Set
	Progress    func(round int, best Candidate)
}

func perturb(p hydro.Params, share float64, rng *rand.Rand) hydro.Params {
	always := rng.Intn(len(p))
	for i := range p {
		if i != always && rng.Float64() > share {
			continue
		}
		lo, hi := hydro.Lower[i], hydro.Upper[i]
		v := p[i] + 0.2*(hi-lo)*rng.NormFloat64()
		if v < lo {
			v = 2*lo - v
		}
		if v > hi {
			v = 2*hi - v
		}
		p[i] = min(max(v, lo), hi)
	}

	return p
}

func (s *Search) try(p hydro.Params) (Candidate, error) {
	score, err := s.Gauges.Efficiency(s.Team, p)
	return Candidate{p, score}, err
}

func (s *Search) outOfTime(start time.Time) (bool, error) {
	if s.Budget <= 0 {
		return false, nil
	}
	return mpi.BcastValue(s.World, time.Since(start) > s.Budget, 0)
}

// Run gives every rank the best candidate.
func (s *Search) Run() (Candidate, error) {
	start := time.Now()
	rng := rand.New(rand.NewSource(int64(100 + s.World.Rank())))
	var middle hydro.Params
	for i := range middle {
		middle[i] = (hydro.Lower[i] + hydro.Upper[i]) / 2
	}
	best, err := s.try(middle)
	if err != nil {
		return best, err
	}

	for round := 1; round <= s.Rounds; round++ {
		share := 1 - math.Log(float64(round))/math.Log(float64(s.Rounds+1))
		p := perturb(best.Params, share, rng)
		if err := s.Team.Bcast(&p, 0); err != nil {
			return best, err
		}

		trial, err := s.try(p)
		if err != nil {
			return best, err
		}

		if trial.Score < best.Score {
			trial = best
		}
		if err := s.World.Allreduce(&trial, &best, better); err != nil {
			return best, err
		}

		if s.Progress != nil {
			s.Progress(round, best)
		}
		if best.Score >= s.Target {
			break
		}
		late, err := s.outOfTime(start)
		if err != nil {
			return best, err
		}

		if late {
			break
		}
	}

	return best, nil
}
