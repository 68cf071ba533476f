// Package pt is parallel tempering, with the ladder of temperatures spread over a team of ranks.
package pt

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// coldRank has the chain at temperature one.
const coldRank = 0

type Settings struct {
	Temperatures int     `json:"temperatures"`
	Hottest      float64 `json:"hottest"` // the least beta
	Block        int     `json:"block"`   // sweeps between checks
	BurnBlocks   int     `json:"burn_blocks"`
	MaxBlocks    int     `json:"max_blocks"`
	TargetError  float64 `json:"target_error"` // of the cold chain's mean log likelihood
}

var Defaults = Settings{Temperatures: 16, Hottest: 1e-4, Block: 500, BurnBlocks: 10, MaxBlocks: 100, TargetError: 0.02}

func (s Settings) Validate() error {
	switch {
	case s.Temperatures < 2:
		return errors.New("tempering needs two temperatures")
	case s.Hottest <= 0 || s.Hottest >= 1:
		return errors.New("hottest must be between 0 and 1")
	case s.Block < 2 || s.MaxBlocks < 1:
		return errors.New("block or max_blocks is too small")
	}
	return nil
}

// A Summary is complete on the team's rank 0.
type Summary struct {
	LogEvidence  float64
	Blocks       int
	SwapRates    []float64
	Mean, StdDev []float64
	Best         []float64
	BestLogL     float64
}

type Sampler struct {
	// Progress, if set, is told after each block what share of the most blocks is done.
	Progress func(done float64) error

	team   *mpi.Comm
	target Target
	set    Settings
	rng    *rand.Rand
	betas  []float64
	rungs  []int // how many each rank has
	chains []*chain

	spare, best state
	trace       []float64 // the cold chain's states
	blockMeans  []float64
}

// New needs at least as many temperatures as the team has ranks.
func New(team *mpi.Comm, target Target, set Settings, seed uint64) *Sampler {
	s := &Sampler{
		team: team, target: target, set: set,
		rng:   rand.New(rand.NewPCG(seed, uint64(team.Rank()))),
		betas: floats.LogSpan(make([]float64, set.Temperatures), 1, set.Hottest),
		rungs: make([]int, team.Size()),
		spare: make(state, target.Dim()+1),
	}
	for rung := range set.Temperatures {
		owner := rung * team.Size() / set.Temperatures
		s.rungs[owner]++
		if owner == team.Rank() {
			s.chains = append(s.chains, newChain(target, rung, s.rng))
		}
	}
	s.best = slices.Clone(s.chains[0].x)
	return s
}

// Run is collective over the team.
func (s *Sampler) Run() (Summary, error) {
	for range s.set.BurnBlocks {
		if err := s.block(false); err != nil {
			return Summary{}, fmt.Errorf("burn-in: %w", err)
		}
		if err := s.adapt(); err != nil {
			return Summary{}, fmt.Errorf("burn-in: %w", err)
		}
	}
	blocks := 0
	for done := false; !done && blocks < s.set.MaxBlocks; {
		err := s.block(s.team.Rank() == coldRank)
		if err != nil {
			return Summary{}, err
		}
		blocks++
		if s.Progress != nil {
			if err := s.Progress(float64(blocks) / float64(s.set.MaxBlocks)); err != nil {
				return Summary{}, err
			}
		}
		if done, err = mpi.BcastValue(s.team, s.converged(), coldRank); err != nil {
			return Summary{}, err
		}
	}
	return s.summarize(blocks)
}

func (s *Sampler) block(record bool) error {
	var sum float64
	for step := range s.set.Block {
		for _, c := range s.chains {
			c.sweep(s.target, s.betas[c.rung], s.rng)
			if c.x.logL() > s.best.logL() {
				copy(s.best, c.x)
			}
		}
		if err := s.swap(step % 2); err != nil {
			return fmt.Errorf("swap: %w", err)
		}
		if record {
			s.trace = append(s.trace, s.chains[0].x.theta()...)
			sum += s.chains[0].x.logL()
		}
	}
	if record {
		s.blockMeans = append(s.blockMeans, sum/float64(s.set.Block))
	}
	return nil
}

// converged judges by the batch means, which only the cold rank has.
func (s *Sampler) converged() bool {
	n := float64(len(s.blockMeans))
	return n >= 4 && stat.StdErr(stat.StdDev(s.blockMeans, nil), n) < s.set.TargetError
}

// ladder returns a figure for every rung, on all ranks.
func (s *Sampler) ladder(figure func(*chain) float64) ([]float64, error) {
	mine := make([]float64, len(s.chains))
	for i, c := range s.chains {
		mine[i] = figure(c)
	}
	all := make([]float64, len(s.betas))
	if err := s.team.Allgatherv(mine, all, s.rungs); err != nil {
		return nil, err
	}
	return all, nil
}

// adapt moves the inner temperatures so as to even out the swap rates.
func (s *Sampler) adapt() error {
	rates, err := s.ladder((*chain).swapRate)
	if err != nil {
		return err
	}
	gaps := make([]float64, len(s.betas)-1)
	for i := range gaps {
		gaps[i] = math.Log(s.betas[i]/s.betas[i+1]) * math.Exp(0.3*rates[i])
	}
	floats.Scale(-math.Log(s.set.Hottest)/floats.Sum(gaps), gaps)
	for i, gap := range gaps {
		s.betas[i+1] = s.betas[i] * math.Exp(-gap)
	}
	for _, c := range s.chains {
		c.tune()
	}
	return nil
}

func (s *Sampler) summarize(blocks int) (Summary, error) {
	sum := Summary{Blocks: blocks}
	energy, err := s.ladder(func(c *chain) float64 { return c.sumLogL / float64(c.samples) })
	if err != nil {
		return sum, err
	}
	// Thermodynamic integration, by trapezoids in log beta.
	last := len(s.betas) - 1
	sum.LogEvidence = s.betas[last] * energy[last]
	for i := range last {
		sum.LogEvidence += 0.5 * math.Log(s.betas[i]/s.betas[i+1]) * (s.betas[i]*energy[i] + s.betas[i+1]*energy[i+1])
	}
	rates, err := s.ladder((*chain).swapRate)
	if err != nil {
		return sum, err
	}
	sum.SwapRates = rates[:last]

	winner := mpi.Loc[float64]{Value: s.best.logL(), Rank: s.team.Rank()}
	if err := s.team.Allreduce(&winner, &winner, mpi.MaxLoc); err != nil {
		return sum, err
	}
	if err := s.team.Bcast(s.best, winner.Rank); err != nil {
		return sum, err
	}
	sum.Best, sum.BestLogL = s.best.theta(), s.best.logL()

	if s.team.Rank() == coldRank {
		dim := s.target.Dim()
		samples := mat.NewDense(len(s.trace)/dim, dim, s.trace)
		for j := range dim {
			mean, dev := stat.MeanStdDev(mat.Col(nil, j, samples), nil)
			sum.Mean, sum.StdDev = append(sum.Mean, mean), append(sum.StdDev, dev)
		}
	}
	return sum, nil
}
