package pt

import (
	"math"
	"math/rand/v2"
)

// A Target is a posterior to sample.
type Target interface {
	Dim() int
	Draw(rng *rand.Rand, theta []float64)
	LogPrior(theta []float64) float64
	LogLikelihood(theta []float64) float64
}

// A state is the parameters followed by their log likelihood, so that it travels as one message.
type state []float64

func (s state) theta() []float64 { return s[:len(s)-1] }
func (s state) logL() float64    { return s[len(s)-1] }

// A chain stays at its rung of the ladder. It is the states that move.
type chain struct {
	rung  int
	x     state
	scale float64

	accepted, proposed int
	swapped, offered   int // with the next hotter rung
	sumLogL            float64
	samples            int
}

func newChain(t Target, rung int, rng *rand.Rand) *chain {
	c := &chain{rung: rung, x: make(state, t.Dim()+1), scale: 0.5}
	t.Draw(rng, c.x.theta())
	c.x[t.Dim()] = t.LogLikelihood(c.x.theta())
	return c
}

// sweep offers each parameter one Metropolis move.
func (c *chain) sweep(t Target, beta float64, rng *rand.Rand) {
	theta := c.x.theta()
	for j, old := range theta {
		before := t.LogPrior(theta) + beta*c.x.logL()
		theta[j] += c.scale * rng.NormFloat64()
		logL := t.LogLikelihood(theta)
		c.proposed++
		if math.Log(rng.Float64()) < t.LogPrior(theta)+beta*logL-before {
			c.x[len(theta)] = logL
			c.accepted++
		} else {
			theta[j] = old
		}
	}
	c.sumLogL += c.x.logL()
	c.samples++
}

func (c *chain) swapRate() float64 { return float64(c.swapped) / float64(max(c.offered, 1)) }

// tune steers the step towards an acceptance of 0.44, and forgets the statistics.
func (c *chain) tune() {
	c.scale *= math.Exp(3 * (float64(c.accepted)/float64(c.proposed) - 0.44))
	*c = chain{rung: c.rung, x: c.x, scale: c.scale}
}
