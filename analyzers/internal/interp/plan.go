package interp

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
)

// A Plan says on how many processes to run, with which settings, and where not to guess as preferred.
type Plan struct {
	Size    int
	Scale   Scale
	Lean    bool             // settings are half as large, since the program is costly
	Bare    bool             // what the settings make optional is off
	Values  map[uint64]int64 // of settings for which the scale's value won't do
	Choices map[uint64]int64
	Latest  uint64 // the key of the choice by which it differs from its parent
	ID      uint64
	Steps   int  // that it may take
	Odd     bool // a setting has a value that the program gives no sign of expecting
}

// An Option is a choice that a run could have made otherwise.
type Option struct {
	Key, Site uint64
	Choice    int64
	Odd       bool
	IsFlag    bool
	TurnsOff  bool // it leaves out something optional
	// Parts says that processes go different ways under it.
	Parts bool
	Leads Goal
}

// A Goal is the blocks that an option may lead to. It is zero if they are not known.
type Goal struct {
	fn       *Function
	from, to int32
}

// IsKnown reports whether g says where an option leads.
func (g Goal) IsKnown() bool { return g.fn != nil }

// IsNew reports whether g holds a block that no run has entered, and on which the job may go on.
func (g Goal) IsNew() bool {
	for i := g.from; i < g.to; i++ {
		if !g.fn.Covered[i] && g.fn.Blocks[i].Fate == code.GoesOn {
			return true
		}
	}
	return false
}

// goal returns the blocks that the branch of the current block decides about, as far as they start at a successor.
func (f *Frame) goal(to int32) Goal {
	const horizon = 32
	if last := int32(len(f.Func.Blocks) - 1); to == last {
		return Goal{fn: f.Func}
	}
	return Goal{f.Func, to, min(max(to+1, f.Func.Blocks[f.block].Join), to+horizon)}
}

// Deviates reports whether the plan takes the other way at the choice with the key.
// Choices at one instruction count as variations of each other if their sort is the same.
func (t *Thread) Deviates(key, sort uint64) bool { return t.deviates(Option{Key: key}, sort) }

func (t *Thread) deviates(o Option, sort uint64) bool {
	if _, chosen := t.Choices[o.Key]; chosen {
		if !t.taken[o.Key] && o.Parts && o.Key == t.Latest {
			t.partedAt = t.Steps
		}
		t.taken[o.Key] = true
		return true
	}
	if f := t.Frame; f.hops <= 1 || t.Whole {
		if f.caller != nil {
			sort += f.caller.Site
		}
		o.Choice, o.Site = 1, f.Site()+sort
		t.Offer(o)
	}
	return false
}

// Offer notes that a later run may take the option.
func (r *Run) Offer(o Option) {
	id := ident.Mix(o.Key, uint64(o.Choice)+1)
	if _, chosen := r.Choices[o.Key]; !chosen && r.offered[id] == 0 && r.offered[o.Site] < maxOffers {
		r.offered[id]++
		r.offered[o.Site]++
		r.Options = append(r.Options, o)
	}
}

// Keys of choices that belong to no instruction.
const (
	Reversed   = iota + 1 // the last process runs first
	VagueData             // floats that differ between processes are unknown once they are in a list, as are all random numbers
	HostChoice            // the first that is the host's

	lastFixedKey = 16
)

// WantSize notes that a run with that many processes is worth a try.
func (r *Run) WantSize(n int64) {
	if !slices.Contains(r.Sizes, n) {
		r.Sizes = append(r.Sizes, n)
	}
}

// HintSize asks for the sizes at which a test of the size, or of a rank, against n goes the other way.
func (r *Run) HintSize(n int64, isSize bool) {
	if isSize {
		r.WantSize(n)
	}
	r.WantSize(n + 1)
}

// maxOffers bounds the other guesses at one site, in one run.
const maxOffers = 8

// FollowedPlan reports whether the run has come to all the choices of its plan.
func (r *Run) FollowedPlan() bool {
	for key := range r.Choices {
		if key > lastFixedKey && !r.taken[key] && r.setting(key) == nil {
			return false
		}
	}
	return true
}
