// Package lik computes Kimura two-parameter likelihoods by pruning, with the sites split over a team.
package lik

import (
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"

	"phylo/internal/align"
	"phylo/internal/tree"
)

// Engine holds the partial likelihoods of this rank's patterns.
type Engine struct {
	team    *mpi.Comm
	data    *align.Share
	partial [][][4]float64
	Calls   int64
}

// New fills in the tips.
func New(team *mpi.Comm, data *align.Share) *Engine {
	e := &Engine{team: team, data: data, partial: make([][][4]float64, 2*data.Taxa-1)}
	for i := range e.partial {
		e.partial[i] = make([][4]float64, len(data.Weights))
	}
	for k, state := range data.States {
		tip := &e.partial[k%data.Taxa][k/data.Taxa]
		if state < 4 {
			tip[state] = 1
		} else {
			*tip = [4]float64{1, 1, 1, 1}
		}
	}
	return e
}

// branch has the probabilities of no change, a transition and one transversion.
type branch struct{ same, ts, tv float64 }

func newBranch(length, kappa float64) branch {
	a := math.Exp(-4 * length / (kappa + 2))
	b := math.Exp(-2 * length * (kappa + 1) / (kappa + 2))
	return branch{0.25 + 0.25*a + 0.5*b, 0.25 + 0.25*a - 0.5*b, 0.25 - 0.25*a}
}

func (b branch) up(x *[4]float64, s int) float64 {
	return b.same*x[s] + b.ts*x[s^2] + b.tv*(x[s^1]+x[s^3])
}

func (e *Engine) local(t tree.Tree, kappa float64) float64 {
	t.PostOrder(func(i int32) {
		l, r := t[i].Left, t[i].Right
		bl, br := newBranch(t[l].Length, kappa), newBranch(t[r].Length, kappa)
		for k := range e.partial[i] {
			for s := range 4 {
				e.partial[i][k][s] = bl.up(&e.partial[l][k], s) * br.up(&e.partial[r][k], s)
			}
		}
	})
	var sum float64
	for k, x := range e.partial[t.Root()] {
		sum += float64(e.data.Weights[k]) * math.Log((x[0]+x[1]+x[2]+x[3])/4)
	}
	return sum
}

// LogL is the log likelihood of all sites. It is collective over the team.
func (e *Engine) LogL(t tree.Tree, kappa float64) (float64, error) {
	e.Calls++
	return mpi.AllreduceValue(e.team, e.local(t, kappa), mpi.Sum)
}
