package coll

import (
	"encoding/json"
	"fmt"
	"sync/atomic"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/launch"
)

// A Runtime is what the groups of one rank share.
type Runtime struct {
	engine     *engine.Engine
	algorithms Algorithms
	crowded    bool
	contexts   atomic.Uint64
}

// A proposal is what decides who talks to whom. Ranks that differed on it would
// wait for each other in silence, so all take rank 0's.
type proposal struct {
	Excluded uint64
	Crowded  bool
}

const proposalKey = "coll"

// Propose offers this rank's choice of algorithms, a setting for [Select], to the job.
// It must precede start-up's first fence, which publishes it.
func Propose(job *launch.Job, setting string) (*Runtime, error) {
	algorithms, err := Select(setting)
	if err != nil {
		return nil, err
	}
	r := &Runtime{algorithms: algorithms, crowded: len(job.LocalRanks()) > job.Cores()}
	if job.Rank() != 0 {
		return r, nil
	}
	value, _ := json.Marshal(proposal{algorithms.excluded, r.crowded})
	return r, job.Put(proposalKey, value)
}

// Start adopts rank 0's proposal, and readies r to make groups.
func (r *Runtime) Start(e *engine.Engine) error {
	if r.engine = e; e.Job().Rank() == 0 {
		return nil
	}
	value, err := e.Job().Get(0, proposalKey)
	if err != nil {
		return err
	}
	var p proposal
	if err := json.Unmarshal(value, &p); err != nil {
		return fmt.Errorf("reading rank 0's choice of algorithms: %w", err)
	}
	r.algorithms, r.crowded = Algorithms{p.Excluded}, p.Crowded
	return nil
}

// NewContext returns a context that no other call on any rank returns. It lies
// above 0 and, for fewer than 2²⁶ ranks, below [engine.MaxContext].
func (r *Runtime) NewContext() uint64 {
	return uint64(r.engine.Job().Rank())<<36 | r.contexts.Add(1)
}

// NewGroup returns this rank's state for a communicator.
func (r *Runtime) NewGroup(context uint64, rank, size int, members Members) *Group {
	l := link{engine: r.engine, context: context, members: members}
	p := place{crowded: r.crowded}
	if job := r.engine.Job(); job.Hosts() > 1 {
		p.host = func(rank int) int { return job.Host(l.members.JobRank(rank)) }
	}
	g := newGroup(rank, size, p, r.algorithms)
	g.link = l
	return g
}
