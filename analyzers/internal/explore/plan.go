package explore

import (
	"maps"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
)

// A candidate is a plan that differs from another by one option.
type candidate struct {
	parent interp.Plan
	interp.Option
}

func (x *exploration) addSize(size int) {
	if size >= usualSizes[0] && size <= maxSize && !x.planned[uint64(size)] {
		x.planned[uint64(size)] = true
		x.queue = append(x.queue, candidate{parent: interp.Plan{Size: size, ID: uint64(size)}})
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
	return x.tried[ident.Mix(c.Site, uint64(c.parent.Size))] >= enough
}

// nextPlan takes the candidate that is likeliest to show something new.
func (x *exploration) nextPlan() interp.Plan {
	cost := func(c candidate) int {
		if c.Key == 0 {
			return 1
		}
		return 2*x.tried[ident.Mix(c.Site, uint64(c.parent.Size))] + min(x.tried[c.Site], 2) + 3*len(c.parent.Choices)
	}
	best, least := 0, cost(x.queue[0])
	for i, c := range x.queue {
		if n := cost(c); n < least {
			best, least = i, n
		}
	}
	x.spent += len(x.queue)
	c := x.queue[best]
	x.queue = slices.Delete(x.queue, best, best+1)
	p := c.parent
	if c.Key != 0 {
		x.tried[c.Site]++
		x.tried[ident.Mix(c.Site, uint64(p.Size))]++
		p.Choices, p.ID, p.Odd = map[uint64]int64{c.Key: c.Choice}, c.id(), p.Odd || c.Odd
		maps.Copy(p.Choices, c.parent.Choices)
	}
	return p
}

// id is the same in whatever order a plan's choices were made.
func (c candidate) id() uint64 { return c.parent.ID + ident.Mix(c.Key, uint64(c.Choice)) }
