// Package mc3 couples heated chains, each of which is run by a team of ranks.
package mc3

import (
	"errors"
	"io"
	"math/rand/v2"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"

	"phylo/internal/align"
	"phylo/internal/chain"
	"phylo/internal/lik"
	"phylo/internal/summary"
)

// Config is an analysis.
type Config struct {
	Data, Trees string
	Chains      int
	Generations int
	SwapEvery   int
	SampleEvery int
	Heat        float64
	StopESS     float64
	Seed        uint64 // 0 takes the clock
}

// Defaults is a short run.
func Defaults() Config {
	return Config{Chains: 3, Generations: 1500, SwapEvery: 5, SampleEvery: 25, Heat: 0.1, Seed: 12345}
}

type sampler struct {
	*layout
	cfg    Config
	out    io.Writer
	engine *lik.Engine
	chains []*chain.Chain // nil where another team has the chain
	shared *rand.Rand     // the same stream on all ranks
	swaps  int64
	trace  summary.Trace
}

func load(l *layout, path string) (*align.Alignment, error) {
	a := new(align.Alignment)
	var err error
	if l.world.Rank() == 0 {
		if path == "" {
			a = align.Simulate(9, 600)
		} else {
			a, err = align.Read(path)
		}
	}
	if err := l.world.Agree(err); err != nil {
		return nil, err
	}
	if l.isLeader() {
		if err := a.Bcast(l.leaders); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// Run does the analysis. The trace is empty except on rank 0.
func Run(world *mpi.Comm, cfg Config, out io.Writer) (*summary.Trace, error) {
	if min(cfg.Chains, cfg.Generations, cfg.SwapEvery, cfg.SampleEvery) < 1 || cfg.Heat < 0 {
		return nil, errors.New("counts must be positive, and the heat not negative")
	}
	if cfg.Seed == 0 {
		cfg.Seed = uint64(time.Now().UnixNano())
	}
	if err := world.Bcast(&cfg.Seed, 0); err != nil {
		return nil, err
	}
	l, err := newLayout(world, cfg.Chains)
	if err != nil {
		return nil, err
	}
	defer l.free()
	a, err := load(l, cfg.Data)
	if err != nil {
		return nil, err
	}
	share, err := a.Scatter(l.team)
	if err != nil {
		return nil, err
	}

	s := &sampler{layout: l, cfg: cfg, out: out, engine: lik.New(l.team, share)}
	s.shared = rand.New(rand.NewPCG(cfg.Seed, 0))
	s.chains = make([]*chain.Chain, cfg.Chains)
	for k := l.index; k < cfg.Chains; k += l.teams {
		if s.chains[k], err = chain.New(s.engine, share.Taxa, k, cfg.Seed); err != nil {
			return nil, err
		}
	}
	if err := s.loop(); err != nil {
		return nil, err
	}
	if err := s.statistics(); err != nil {
		return nil, err
	}
	if world.Rank() == 0 {
		s.trace.Print(out, a.Names)
		if cfg.Trees != "" {
			err = s.trace.WriteTrees(cfg.Trees, a.Names)
		}
	}
	return &s.trace, world.Agree(err)
}

func (s *sampler) loop() error {
	for gen := 1; gen <= s.cfg.Generations; gen++ {
		for _, c := range s.chains {
			if c == nil {
				continue
			}
			if err := c.Step(s.cfg.Heat); err != nil {
				return err
			}
		}
		if s.cfg.Chains > 1 && gen%s.cfg.SwapEvery == 0 {
			if err := s.swap(); err != nil {
				return err
			}
		}
		if gen%s.cfg.SampleEvery != 0 {
			continue
		}
		if err := s.sample(gen); err != nil {
			return err
		}
		stop, err := s.shouldStop()
		if err != nil || stop {
			return err
		}
	}
	return nil
}
