package mc3

import (
	"math"

	"phylo/internal/chain"
)

const (
	tagSwap   = 1
	tagSample = 2
	tagTree   = 3
)

// offer is what one side of a swap tells the other.
type offer struct {
	Level   int
	LogPost float64
}

func offerOf(c *chain.Chain) offer { return offer{c.Level, c.LogPosterior()} }

func (s *sampler) accepts(a, b offer, u float64) bool {
	db := chain.Beta(a.Level, s.cfg.Heat) - chain.Beta(b.Level, s.cfg.Heat)
	return math.Log(u) < db*(b.LogPost-a.LogPost)
}

// swap tries to exchange the temperatures of two chains. Every rank draws the
// same pair, and only the two teams concerned communicate (Altekar et al. 2004).
func (s *sampler) swap() error {
	n := s.cfg.Chains
	i := s.shared.IntN(n)
	j := (i + 1 + s.shared.IntN(n-1)) % n
	u := s.shared.Float64()

	a, b := s.chains[i], s.chains[j]
	switch {
	case a == nil && b == nil:
		return nil
	case a != nil && b != nil:
		if s.accepts(offerOf(a), offerOf(b), u) {
			a.Level, b.Level = b.Level, a.Level
			s.swaps += 2
		}
		return nil
	case a == nil:
		a, j = b, i
	}

	mine := offerOf(a)
	var theirs offer
	if s.isLeader() {
		peer := s.owner(j)
		if _, err := s.leaders.Sendrecv(mine, peer, tagSwap, &theirs, peer, tagSwap); err != nil {
			return err
		}
	}
	if err := s.team.Bcast(&theirs, 0); err != nil {
		return err
	}
	if s.accepts(mine, theirs, u) {
		a.Level = theirs.Level
		s.swaps++
	}
	return nil
}
