package replay

import (
	"maps"
	"slices"
)

// A plan says on how many ranks to run, and where not to guess as preferred.
type plan struct {
	size    int
	choices map[uint64]int64
	id      uint64
	steps   int  // if fewer than usual
	odd     bool // a flag has a value that the program gives no sign of expecting
}

// An option is a choice that a run could have made otherwise.
type option struct {
	key, site uint64
	choice    int64
	odd       bool
	isFlag    bool
}

// A candidate is a plan that differs from another by one option.
type candidate struct {
	parent plan
	option
}

// Keys of choices that belong to no instruction.
const (
	reversed    = iota + 1 // the last rank runs first, so wildcards match otherwise
	primaryComm            // which of a library's communicators to follow
)

func (x *exploration) addSize(size int) {
	if size >= usualSizes[0] && size <= maxSize && !x.planned[uint64(size)] {
		x.planned[uint64(size)] = true
		x.queue = append(x.queue, candidate{parent: plan{size: size, id: uint64(size)}})
	}
}

// hintSize adds the sizes at which a test of the size, or of a rank, against n goes the other way.
func (x *exploration) hintSize(n int64, isSize bool) {
	if n < maxSize {
		if isSize {
			x.addSize(int(n))
		}
		x.addSize(int(n + 1))
	}
}

// exhausted reports whether the candidate's site has been varied often enough.
// Most faults show on two ranks, where runs are cheapest.
func (x *exploration) exhausted(c candidate) bool {
	enough := 1
	switch size := c.parent.size; {
	case c.key == 0:
		return false
	case size == usualSizes[0]:
		enough = 4
	case size > likelySize && size != x.needs && !c.isFlag:
		enough = 0
	}
	if len(c.parent.choices) > 0 {
		enough *= 2
	}
	return x.tried[mix(c.site, uint64(c.parent.size))] >= enough
}

// nextPlan takes the candidate that is likeliest to show something new.
func (x *exploration) nextPlan() plan {
	cost := func(c candidate) int {
		if c.key == 0 {
			return 1
		}
		return 2*x.tried[mix(c.site, uint64(c.parent.size))] + min(x.tried[c.site], 2) + 3*len(c.parent.choices)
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
	if c.key != 0 {
		x.tried[c.site]++
		x.tried[mix(c.site, uint64(p.size))]++
		p.choices, p.id, p.odd = map[uint64]int64{c.key: c.choice}, c.id(), p.odd || c.odd
		maps.Copy(p.choices, c.parent.choices)
	}
	return p
}

// id is the same in whatever order a plan's choices were made.
func (c candidate) id() uint64 { return c.parent.id + mix(c.key, uint64(c.choice)) }

// deviates reports whether the plan takes the other way at the choice with the key.
// Choices at one instruction count as variations of each other if their sort is the same.
func (t *thread) deviates(key, sort uint64) bool {
	if _, chosen := t.choices[key]; chosen {
		return true
	}
	if f := t.frame; f.hops <= 1 || t.entry.Whole {
		if f.caller != nil {
			sort += f.caller.site
		}
		t.offer(option{key: key, choice: 1, site: f.site() + sort})
	}
	return false
}

// offer notes that a later run may take the option.
func (r *run) offer(o option) {
	id := mix(o.key, uint64(o.choice)+1)
	if _, chosen := r.choices[o.key]; !chosen && r.offered[id] == 0 && r.offered[o.site] < maxOffers {
		r.offered[id]++
		r.offered[o.site]++
		r.options = append(r.options, o)
	}
}
