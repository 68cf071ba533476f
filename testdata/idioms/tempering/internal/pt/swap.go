package pt

import (
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	tagOffer = iota + 1
	tagVerdict
	tagState
)

// accept decides on a swap between a cold chain and the state one rung hotter.
func (s *Sampler) accept(cold *chain, hotLogL float64) bool {
	cold.offered++
	gap := s.betas[cold.rung] - s.betas[cold.rung+1]
	if math.Log(s.rng.Float64()) >= gap*(hotLogL-cold.x.logL()) {
		return false
	}
	cold.swapped++
	return true
}

// swap offers an exchange to each pair of rungs whose colder one has the given parity.
func (s *Sampler) swap(parity int) error {
	for i, cold := range s.chains[:len(s.chains)-1] {
		if hot := s.chains[i+1]; cold.rung%2 == parity && s.accept(cold, hot.x.logL()) {
			cold.x, hot.x = hot.x, cold.x
		}
	}
	first, last := s.chains[0], s.chains[len(s.chains)-1]
	if first.rung > 0 && (first.rung-1)%2 == parity {
		if err := s.offer(first, s.team.Rank()-1); err != nil {
			return err
		}
	}
	if last.rung < len(s.betas)-1 && last.rung%2 == parity {
		return s.judge(last, s.team.Rank()+1)
	}
	return nil
}

// offer is the hotter side of a pair that spans two ranks.
func (s *Sampler) offer(hot *chain, peer int) error {
	var yes bool
	if _, err := s.team.Sendrecv(hot.x.logL(), peer, tagOffer, &yes, peer, tagVerdict); err != nil {
		return err
	}
	if !yes {
		return nil
	}
	return s.trade(hot, peer)
}

// judge is the colder side, which throws the dice.
func (s *Sampler) judge(cold *chain, peer int) error {
	var logL float64
	if _, err := s.team.Recv(&logL, peer, tagOffer); err != nil {
		return err
	}
	yes := s.accept(cold, logL)
	if err := s.team.Send(yes, peer, tagVerdict); err != nil {
		return err
	}
	if !yes {
		return nil
	}
	return s.trade(cold, peer)
}

func (s *Sampler) trade(c *chain, peer int) error {
	recv := s.team.Irecv(s.spare, peer, tagState)
	send := s.team.Isend(c.x, peer, tagState)
	if err := mpi.WaitAll(recv, send); err != nil {
		return err
	}
	c.x, s.spare = s.spare, c.x
	return nil
}
