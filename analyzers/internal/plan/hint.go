package plan

import (
	"math/bits"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// HintSetting offers values on both sides of a constant that a setting is compared with.
func (c *Course) HintSetting(x, constant value.Value, leads Goal) {
	for _, s := range c.Settings {
		expected, odd := Option{Leads: leads}, Option{Leads: leads, Odd: true}
		switch n := constant.N; {
		case !s.Val.Is(x.Marks&value.Settings) || !value.Same(s.Val, x):
		case x.Kind == value.KindFloat || constant.Kind == value.KindFloat:
			c.offerValue(s, value.Float(constant.Float()+1), expected)
			c.offerValue(s, value.Float(constant.Float()/2), expected)
		default:
			if !slices.Contains(s.Hints, n) {
				s.Hints = append(s.Hints, n)
			}
			c.offerValue(s, constant, expected)
			if x.N <= n {
				c.offerValue(s, value.Int(n+1), expected)
			} else if !s.Chosen {
				c.offerValue(s, value.Int(n+1), odd)
			}
			if x.N >= n && n > 1 {
				c.offerValue(s, value.Int(n-1), odd)
			}
		}
	}
}

// HintFewer offers settings under which some processes have fewer than n items, which the program tests its share for.
func (c *Course) HintFewer(share value.Value, n int64, leads Goal) {
	for _, s := range c.Settings {
		if fewer := n*int64(c.Size) - 1; leads.IsNew() && s.Val.Is(share.Marks&value.Settings) && s.Val.N > fewer {
			c.offerValue(s, value.Int(fewer), Option{Leads: leads, Parts: true, Odd: true})
		}
	}
}

// offerValue adds a run with another value for a setting.
func (c *Course) offerValue(s *Setting, v value.Value, o Option) {
	if !value.Same(v, s.Val) {
		o.Key, o.Choice, o.Site, o.IsFlag = s.Key, v.N, ident.Mix(s.Key, v.Hash()), true
		c.Offer(o)
	}
}

// offerParting is offerValue for a value under which processes may go different ways.
func (c *Course) offerParting(s *Setting, n int64, odd bool) {
	c.offerValue(s, value.Int(n), Option{Parts: true, Odd: odd})
	if i := slices.IndexFunc(c.Options, func(o Option) bool { return o.Key == s.Key && o.Choice == n }); i >= 0 {
		c.Options[i].Parts = true // a test of its range may have offered that already
	}
}

// HintThreshold offers the least value for a setting that a process's own count is compared with.
func (c *Course) HintThreshold(limit value.Value) {
	for _, s := range c.Settings {
		if s.is(limit) {
			c.offerParting(s, 1, true)
		}
	}
}

// HintUnshared offers a small and a large value for each setting that only one process has.
// Those in between may do just what the others' default does.
func (c *Course) HintUnshared() {
	for _, s := range c.Settings {
		if s.Chosen && c.IsUnshared(s) {
			c.offerParting(s, 1, true)
			c.offerParting(s, 16, true)
		}
	}
}

// An Unseen is a way of a branch on a process's own numbers, which other sizes or settings may take.
type Unseen struct {
	At *code.Place
	Goal
}

// NoteUnseen notes such a way at a site.
func (c *Course) NoteUnseen(site uint64, at func() *code.Place, g Goal) {
	if _, noted := c.Unseen[site]; !noted && g.IsNew() {
		c.Unseen[site] = Unseen{at(), g}
	}
}

// NoteInputTest notes a guess about an input, in code that all processes run.
func (c *Course) NoteInputTest(key uint64, f *belief.Fact) { c.inputTests[key] = f }

// MarkUnshared finds the options about inputs that only one process has tested. They make it go its own way.
func (c *Course) MarkUnshared() {
	for i := range c.Options {
		if o, f := &c.Options[i], c.inputTests[c.Options[i].Key]; f != nil && bits.OnesCount64(f.Ranks) == 1 {
			o.Parts = true
		}
	}
}
