// Package plan says what a run is to do: on how many processes, with which settings, and where not to guess
// as preferred. It also gathers what the run finds that later ones might do otherwise.
package plan

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Plan says on how many processes to run, with which settings, and where not to guess as preferred.
type Plan struct {
	Size       int
	Scale      Scale
	Lean       bool             // settings are half as large, since the program is costly
	Frugal     bool             // and only those that are shared out grow with the number of processes
	Terse      bool             // and loops that communicate have one trip
	Defaults   bool             // settings have their defaults, where there are any
	Bare       bool             // what the settings make optional is off
	Values     map[uint64]int64 // of settings for which the scale's value won't do
	Choices    map[uint64]int64
	Latest     uint64 // the key of the choice by which it differs from its parent
	ID, Parent uint64
	MaxSteps   int    // over which it spreads its work
	StopAt     int    // an earlier step at which it gives up, or 0
	Parted     bool   // some choice makes processes go different ways
	PartsIn    uint64 // the loop that the latest choice has some leave before the others, or 0
	Odd        bool   // a setting has a value that the program gives no sign of expecting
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
	Loop  uint64 // that it decides the end of, or 0
	Leads Goal
}

func (o Option) id() uint64 { return ident.Mix(o.Key, uint64(o.Choice)+1) }

// A Goal is the blocks that an option may lead to. It is zero if they are not known.
type Goal struct {
	Func     *code.Func
	Covered  []bool // by block
	From, To int32
}

// IsKnown reports whether g says where an option leads.
func (g Goal) IsKnown() bool { return g.Func != nil }

// IsNew reports whether g holds a block that no run has entered, and on which the job may go on.
func (g Goal) IsNew() bool {
	for i := g.From; i < g.To; i++ {
		if !g.Covered[i] && g.Func.Blocks[i].Fate == code.GoesOn {
			return true
		}
	}
	return false
}

// Keys of choices that belong to no instruction.
const (
	Reversed   = iota + 1 // the last process runs first, and of several requests the last finishes first
	VagueData             // floats that differ between processes are unknown once they are in a list, as are all random numbers
	AllDue                // what the source has happen at every nth step happens at each
	HostChoice            // the first that is the host's

	lastFixedKey = 16
)

// A Course is a plan as one run follows it.
type Course struct {
	Plan
	*Roles
	Options  []Option
	Sizes    []int64 // that are worth a run
	Settings []*Setting
	Unseen   map[uint64]Unseen // by site
	// WantsMore says that the plan's latest choice may show a fault on more processes.
	WantsMore bool
	// Stale says that the run has learnt of better values for its settings.
	Stale bool
	// HasDefaults says that the program would run otherwise as it is written, with nothing optional turned on.
	HasDefaults bool

	chosen     bool                    // some setting is
	uses       []uses                  // by process
	taken      map[uint64]bool         // choices of the plan
	offered    map[uint64]int          // options by site
	inputTests map[uint64]*belief.Fact // by the key of their option
	texts      map[uint64]value.Value  // the defaults of string flags
	defaults   map[uint64]int64        // of inputs
}

// Follow starts on a plan.
func (p Plan) Follow(roles *Roles) *Course {
	return &Course{
		Plan: p, Roles: roles, uses: make([]uses, p.Size),
		Unseen: map[uint64]Unseen{}, inputTests: map[uint64]*belief.Fact{}, taken: map[uint64]bool{}, offered: map[uint64]int{}, texts: map[uint64]value.Value{}, defaults: map[uint64]int64{},
	}
}

// Take reports whether the plan has the choice with the key, and whether the run now first comes to it.
func (c *Course) Take(key uint64) (chosen, first bool) {
	if _, chosen = c.Choices[key]; chosen {
		first, c.taken[key] = !c.taken[key], true
	}
	return chosen, first
}

// Offer notes that a later run may take the option.
func (c *Course) Offer(o Option) {
	id := o.id()
	if _, chosen := c.Choices[o.Key]; !chosen && c.offered[id] == 0 && c.offered[o.Site] < maxOffers {
		c.offered[id]++
		c.offered[o.Site]++
		c.Options = append(c.Options, o)
	}
}

// Promote notes that an option which the run has offered also leads to a goal.
func (c *Course) Promote(key uint64, g Goal) {
	if c.offered[Option{Key: key, Choice: 1}.id()] == 0 || !g.IsNew() {
		return
	}
	for i := range c.Options {
		if o := &c.Options[i]; o.Key == key && !o.Leads.IsNew() {
			o.Leads = g
		}
	}
}

// WantSize notes that a run with that many processes is worth a try.
func (c *Course) WantSize(n int64) {
	if !slices.Contains(c.Sizes, n) {
		c.Sizes = append(c.Sizes, n)
	}
}

// HintSize asks for the sizes at which a test of the size, or of a rank, against n goes the other way.
func (c *Course) HintSize(n int64, isSize bool) {
	if isSize {
		c.WantSize(n)
	}
	c.WantSize(n + 1)
}

// maxOffers bounds the other guesses at one site, in one run.
const maxOffers = 8

// FollowedPlan reports whether the run has come to all the choices of its plan.
func (c *Course) FollowedPlan() bool {
	for key := range c.Choices {
		if !c.Followed(key) {
			return false
		}
	}
	return true
}

// Followed reports whether the run has come to one choice of its plan.
func (c *Course) Followed(key uint64) bool {
	return key <= lastFixedKey || c.taken[key] || c.setting(key) != nil
}
