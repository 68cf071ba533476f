// Package chain is one Markov chain. All ranks of a team hold the same
// state and draw the same random numbers.
package chain

import (
	"math"
	"math/rand/v2"

	"phylo/internal/lik"
	"phylo/internal/tree"
)

// State is a point in parameter space.
type State struct {
	Tree  tree.Tree
	Kappa float64
	LogL  float64
}

// LogPosterior has exponential priors on the branches and on kappa.
func (s State) LogPosterior() float64 { return s.LogL - 10*s.Tree.Length() - 0.5*s.Kappa }

// A Move changes a state, and returns the log of the Hastings ratio.
type Move struct {
	Name   string
	Weight float64
	apply  func(*State, *rand.Rand) float64
}

// Moves is the proposal mixture; the weights sum to one.
var Moves = [...]Move{
	{"branch", 0.55, func(s *State, rng *rand.Rand) float64 {
		x := rng.Float64() - 0.5
		s.Tree[rng.IntN(len(s.Tree)-1)].Length *= math.Exp(2 * x)
		return 2 * x
	}},
	{"nni", 0.3, func(s *State, rng *rand.Rand) float64 {
		s.Tree.NNI(rng)
		return 0
	}},
	{"scale", 0.08, func(s *State, rng *rand.Rand) float64 {
		x := 0.3 * (rng.Float64() - 0.5)
		for i := range len(s.Tree) - 1 {
			s.Tree[i].Length *= math.Exp(x)
		}
		return x * float64(len(s.Tree)-1)
	}},
	{"kappa", 0.07, func(s *State, rng *rand.Rand) float64 {
		x := rng.Float64() - 0.5
		s.Kappa *= math.Exp(x)
		return x
	}},
}

// Chain is a state with its place on the temperature ladder.
type Chain struct {
	State
	Level           int // 0 is cold
	Tried, Accepted [len(Moves)]int64

	engine *lik.Engine
	rng    *rand.Rand
}

// New starts chain number id at a random tree.
func New(e *lik.Engine, taxa, id int, seed uint64) (*Chain, error) {
	c := &Chain{Level: id, engine: e, rng: rand.New(rand.NewPCG(seed, uint64(id)+1))}
	c.Tree, c.Kappa = tree.Random(taxa, c.rng), 2
	var err error
	c.LogL, err = e.LogL(c.Tree, c.Kappa)
	return c, err
}

// Beta is the inverse temperature of a level.
func Beta(level int, heat float64) float64 { return 1 / (1 + heat*float64(level)) }

// Step makes one Metropolis-Hastings update.
func (c *Chain) Step(heat float64) error {
	m := 0
	for u := c.rng.Float64(); m < len(Moves)-1 && u > Moves[m].Weight; m++ {
		u -= Moves[m].Weight
	}
	next := State{Tree: c.Tree.Clone(), Kappa: c.Kappa}
	hastings := Moves[m].apply(&next, c.rng)
	c.Tried[m]++
	if next.Kappa > 200 || next.Tree.Length() > 100 {
		return nil // outside the prior's support
	}
	var err error
	if next.LogL, err = c.engine.LogL(next.Tree, next.Kappa); err != nil {
		return err
	}
	ratio := Beta(c.Level, heat)*(next.LogPosterior()-c.LogPosterior()) + hastings
	if math.Log(c.rng.Float64()) < ratio {
		c.State = next
		c.Accepted[m]++
	}
	return nil
}
