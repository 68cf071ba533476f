package mc3

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"phylo/internal/chain"
	"phylo/internal/summary"
)

func (s *sampler) cold() *chain.Chain {
	for _, c := range s.chains {
		if c != nil && c.Level == 0 {
			return c
		}
	}
	return nil
}

// sample brings the cold chain's state to rank 0, wherever it is just now.
// The tags of a sample can't be confused with the next, since all ranks meet in shouldStop.
func (s *sampler) sample(gen int) error {
	if !s.isLeader() {
		return nil
	}
	var rec summary.Sample
	c := s.cold()
	if c != nil {
		rec = summary.Sample{Params: summary.Params{Gen: gen, LogL: c.LogL, Kappa: c.Kappa}, Tree: c.Tree.Clone()}
	}
	if s.leaders.Rank() != 0 {
		if c == nil {
			return nil
		}
		if err := s.leaders.Send(&rec.Params, 0, tagSample); err != nil {
			return err
		}
		return s.leaders.Send(rec.Tree, 0, tagTree)
	}
	if c == nil {
		st, err := s.leaders.Recv(&rec.Params, mpi.AnySource, tagSample)
		if err != nil {
			return err
		}
		if _, err := s.leaders.Recv(&rec.Tree, st.Source, tagTree); err != nil {
			return err
		}
	}
	s.trace.Add(rec)
	if s.trace.Len()%10 == 0 {
		fmt.Fprintf(s.out, "%7d  lnL %.2f  TL %.3f  kappa %.2f\n", gen, rec.LogL, rec.Tree.Length(), rec.Kappa)
	}
	return nil
}

// shouldStop applies the stopping rule, for which only rank 0 has the samples.
func (s *sampler) shouldStop() (bool, error) {
	enough := s.cfg.StopESS > 0 && s.trace.ESS() >= s.cfg.StopESS
	return mpi.AllreduceValue(s.world, enough, mpi.Or)
}

// statistics prints acceptance rates over all chains and the work of each rank.
func (s *sampler) statistics() error {
	var calls []int64
	if s.world.Rank() == 0 {
		calls = make([]int64, s.world.Size())
	}
	if err := s.world.Gather(s.engine.Calls, calls, 0); err != nil {
		return err
	}
	if !s.isLeader() {
		return nil
	}
	const n = len(chain.Moves)
	local := make([]int64, 2*n+1)
	for _, c := range s.chains {
		if c == nil {
			continue
		}
		for m := range n {
			local[m] += c.Tried[m]
			local[n+m] += c.Accepted[m]
		}
	}
	local[2*n] = s.swaps
	total := make([]int64, len(local))
	if err := s.leaders.Reduce(local, total, mpi.Sum, 0); err != nil {
		return err
	}
	if s.leaders.Rank() == 0 {
		fmt.Fprintf(s.out, "likelihood calls by rank: %v; %d swaps\n", calls, total[2*n]/2)
		for m, move := range chain.Moves {
			fmt.Fprintf(s.out, "%-8s %d of %d accepted\n", move.Name, total[n+m], total[m])
		}
	}
	return nil
}
