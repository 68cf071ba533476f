package explore

import (
	"maps"
	"math"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
)

// A candidate is a plan that differs from another by one option.
type candidate struct {
	parent plan.Plan
	plan.Option
}

// root returns a plan that guesses as preferred.
func (x *exploration) root(size int, scale plan.Scale) plan.Plan {
	p := plan.Plan{Size: size, Scale: scale, Lean: x.lean, Terse: x.terse, ID: ident.Mix(uint64(size), uint64(scale))}
	if x.bare {
		p.ID++
	}
	p.Bare = x.bare || scale == plan.AsWritten || scale == plan.Uneven && size > usualSizes[0]
	if x.lean && scale == plan.AsWritten {
		p.Scale = plan.Small // the defaults would use up the run's steps
	}
	if scale == plan.Scarce {
		p.Bare, p.Odd = true, true
	}
	p.Defaults, p.Frugal = p.Scale == plan.AsWritten, x.usual[usualSizes[0]] > costlyRun
	return p
}

func (x *exploration) addSize(size int) {
	if size >= usualSizes[0] && size <= maxSize {
		x.addRoot(x.root(size, plan.Small))
	}
}

func (x *exploration) addRoot(p plan.Plan) {
	if !x.planned[p.ID] {
		x.planned[p.ID] = true
		x.queue = append(x.queue, candidate{parent: p})
	}
}

// exhausted reports whether the candidate's site has been varied often enough.
// Most faults show on two ranks, where runs are cheapest.
func (x *exploration) exhausted(c candidate) bool {
	enough := 1
	switch size := c.parent.Size; {
	case c.Key == 0:
		return false
	case size == usualSizes[0]:
		enough = 4
	case size > finding.LikelySize && size != x.needs && !c.IsFlag:
		enough = 0
	}
	if len(c.parent.Choices) > 0 {
		enough *= 2
	}
	return x.tried[c.setup()] >= enough
}

// promising is the highest price of a plan that is likely to show something new.
const promising = 3

// price says how unlikely a candidate is to show something new.
func (x *exploration) price(c candidate) int {
	const unlikely = promising + 1
	if c.Key == 0 {
		if x.suspect[c.parent.ID] {
			return 0
		}
		if wanted := slices.ContainsFunc(x.unseen, plan.Goal.IsNew); c.parent.Scale == plan.Scarce && !wanted {
			return 2 * unlikely
		} else if wanted && (c.parent.Scale == plan.Scarce || c.parent.Size <= finding.LikelySize && x.longest < costlyRun) {
			return 2
		}
		// Other settings seldom show on more ranks what they have not shown on two.
		rescaled := c.parent.Size > usualSizes[0] && (c.parent.Scale != plan.Small || c.parent.Bare != x.bare)
		if (rescaled || c.parent.Size > finding.LikelySize && x.needs != 0) && x.longest > stepsPerRank {
			return unlikely
		}
		if x.usual[c.parent.Size] > costlyRun {
			return promising
		}
		if c.parent.Size > usualSizes[0] && x.longest > stepsPerRank {
			return 2
		}
		return 1
	}
	if x.costly[c.Key] || x.costly[c.parent.Latest] && !c.Parts {
		return 2 * unlikely
	}
	if x.opens[c.Key] && len(c.parent.Choices) == 0 && c.parent.Scale == plan.Small || x.suspect[c.Site] && x.tried[c.sized()] == 0 && c.parent.Size <= finding.LikelySize {
		return 0
	}
	// Those calls deserve a grid of ranks and unequal shares as much as the others.
	fruitful, judged := x.fruitful[c.Site]
	if p := c.parent; fruitful && len(p.Choices) == 0 && x.tried[c.setup()] == 0 &&
		(p.Scale == plan.Small && p.Size == finding.LikelySize || p.Scale == plan.Uneven && p.Size == usualSizes[0] && c.IsFlag) {
		return 1
	}
	if judged && !fruitful && !c.Parts && !c.Leads.IsNew() {
		return 2 * unlikely
	}
	tries := x.tried[c.Site]
	price := 2*x.tried[c.setup()] + min(tries, 2)
	if tries > 0 || !c.Parts {
		price += len(c.parent.Choices)
	}
	switch isNew := c.Leads.IsNew(); {
	case tries > 0 && !x.chosen && x.longest > stepsPerRank:
		price += unlikely // with no settings to share out, another size seldom pays for a long run
	case x.tried[c.sized()] > 0 && (c.parent.Scale != plan.Small || c.parent.Size > usualSizes[0]), tries > 0 && c.Key == plan.VagueData:
		price += unlikely
	case isNew && tries == 0:
	case c.Parts:
		price++
	case isNew, !c.Leads.IsKnown() && c.IsFlag && !c.Odd, c.TurnsOff && tries == 0:
		price += 2
	default:
		price += unlikely
	}
	return price
}

// cheapest returns the candidate that is likeliest to show something new, with its price.
// At one price, the first on which two ranks part goes first.
func (x *exploration) cheapest() (candidate, int) {
	x.spent += len(x.queue)
	best, least := 0, math.MaxInt
	for i, c := range x.queue {
		n := 2 * x.price(c)
		if c.Key != 0 && (!c.Parts || c.parent.Size != usualSizes[0]) {
			n++
		}
		if n < least {
			best, least = i, n
		}
	}
	c := x.queue[best]
	x.queue = slices.Delete(x.queue, best, best+1)
	return c, least / 2
}

// take returns the candidate's plan, and counts its choice as tried.
func (x *exploration) take(c candidate) plan.Plan {
	p := c.parent
	if c.Key != 0 {
		x.tried[c.Site]++
		x.tried[c.sized()]++
		x.tried[c.setup()]++
		p.Choices, p.ID, p.Odd = map[uint64]int64{c.Key: c.Choice}, c.id(), p.Odd || c.Odd
		p.Parent, p.Latest, p.Parted = c.parent.ID, c.Key, p.Parted || c.Parts && c.Key != plan.VagueData
		if p.PartsIn = 0; c.Parts {
			p.PartsIn = c.Loop
		}
		maps.Copy(p.Choices, c.parent.Choices)
	}
	return p
}

// id is the same in whatever order a plan's choices were made.
func (c candidate) id() uint64 { return c.parent.ID + ident.Mix(c.Key, uint64(c.Choice)) }

// setup names the candidate's site together with its size and scale.
func (c candidate) setup() uint64 {
	return ident.Mix(c.Site, ident.Mix(uint64(c.parent.Size), uint64(c.parent.Scale)))
}

// sized names the candidate's site together with its size.
func (c candidate) sized() uint64 { return ident.Mix(c.Site, uint64(c.parent.Size)) }

// renew returns the candidate as a run has offered it, if that run has not come to its choice.
// A choice is named by its condition, which changes when replay learns better values for settings.
func (c candidate) renew(r *interp.Run) (candidate, bool) {
	i := slices.IndexFunc(r.Options, func(o plan.Option) bool { return o.Site == c.Site && o.Key != c.Key })
	if i < 0 || c.Key == 0 || r.Followed(c.Key) {
		return c, false
	}
	return candidate{c.parent, r.Options[i]}, true
}
