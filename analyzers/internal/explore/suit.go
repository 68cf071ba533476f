package explore

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
	"github.com/mpivet/mpivet/internal/grid"
)

// Bounds on the search for settings that a program accepts.
const (
	maxObjections = 8  // of one plan
	maxAttempts   = 40 // for one objection
	maxUnanswered = 24
	attemptSteps  = 200_000
)

// suit runs a plan, and changes its settings until the program accepts them.
func (x *exploration) suit(p *plan.Plan) *model.Job {
	j := x.run(*p)
	x.raised = map[uint64]bool{}
	for range maxObjections {
		o := j.Replay.Objection
		if o == nil || len(o.Settings) == 0 {
			break
		}
		next, answered := x.answer(p, j)
		if !answered {
			break
		}
		j = next
	}
	if !x.ran && len(p.Choices) == 0 {
		return x.giveWay(p, j)
	}
	return j
}

// giveWay leaves as they are written all settings that the program objects to, until a run gets going.
func (x *exploration) giveWay(p *plan.Plan, j *model.Job) *model.Job {
	for range maxUnanswered {
		o := j.Replay.Objection
		if o == nil || len(o.Settings) == 0 {
			break
		}
		p.Values = maps.Collect(maps.All(p.Values))
		for _, s := range o.Settings {
			p.Values[s.Key] = plan.Unset
		}
		j = x.run(*p)
	}
	return j
}

// answer looks for values with which a run gets past a job's objection, and puts them in the plan.
// If it finds none, it leaves the settings as they are written.
func (x *exploration) answer(p *plan.Plan, failed *model.Job) (j *model.Job, answered bool) {
	o := failed.Replay.Objection
	involved := slices.DeleteFunc(slices.Clone(o.Settings), func(s *plan.Setting) bool {
		_, deliberate := p.Choices[s.Key]
		return deliberate
	})
	if len(involved) < len(o.Settings) {
		return nil, false
	}
	attempt := func(values map[uint64]int64) bool {
		q := *p
		q.Values = maps.Clone(values)
		for key, n := range p.Values {
			if _, changed := values[key]; !changed {
				q.Values[key] = n
			}
		}
		j = x.run(q)
		next := j.Replay.Objection
		failsSooner := len(j.Replay.Settings) < len(failed.Replay.Settings) && unset(q) == unset(*p)
		leavesSooner := j.Replay.Procs[0].Met < failed.Replay.Procs[0].Met && failsSooner
		if answered = next == nil && !leavesSooner || next != nil && next.Site != o.Site && !x.raised[next.Site] && !failsSooner; answered {
			*p = q
		}
		return answered
	}
	x.raised[o.Site] = true
	if last := x.answers[o.Site]; last != nil && !slices.ContainsFunc(involved, func(s *plan.Setting) bool { return s.Val.N > last[s.Key] && last[s.Key] > 0 }) && attempt(last) {
		return j, true
	}
	attempts, until := 0, x.spent+attemptSteps
	for values := range alternatives(involved[:min(len(involved), 3)], o, int64(p.Size)) {
		if attempts++; attempts > maxAttempts || x.spent > until {
			break
		}
		if attempt(values) {
			x.answers[o.Site] = values
			return j, true
		}
	}
	unset := map[uint64]int64{}
	for _, s := range involved {
		unset[s.Key] = plan.Unset
	}
	if answered = attempt(unset); answered && x.answers[o.Site] == nil && failed.Replay.Steps > attemptSteps/10 { // too costly to search again
		x.answers[o.Site] = unset
	}
	return j, answered
}

// alternatives yields other values for the settings: mostly for one at a time.
func alternatives(settings []*plan.Setting, o *plan.Objection, size int64) iter.Seq[map[uint64]int64] {
	return func(yield func(map[uint64]int64) bool) {
		var near []int64
		for _, n := range o.Hints {
			near = append(near, n, n-1, n+1)
		}
		usual := []int64{size, 2, 1, 4 * size, 8, 0}
		lists := make([][]int64, len(settings))
		for i, s := range settings {
			candidates := slices.Concat(usual[:2], near, s.Hints, usual[2:])
			if slices.Contains(o.Hints[:], s.Val.N) {
				candidates = slices.Concat(near, candidates)
			}
			for _, n := range candidates {
				if n != s.Val.N && n >= 0 && !slices.Contains(lists[i], n) {
					lists[i] = append(lists[i], n)
				}
			}
			if s.Val.N > 2 { // a size should stay as large as it can
				slices.SortStableFunc(lists[i], func(a, b int64) int { return cmp.Compare(min(b, 2), min(a, 2)) })
			}
		}
		for k := range 16 {
			for i, s := range settings {
				if k < len(lists[i]) && !yield(map[uint64]int64{s.Key: lists[i][k]}) {
					return
				}
			}
			if k == 1 && len(settings) > 1 && !(factors(settings, size, yield) && raiseAll(settings, max(o.Hints[0], o.Hints[1]), yield)) {
				return
			}
		}
	}
}

// factors yields values whose product is the size, as the sides of a grid of ranks need.
func factors(settings []*plan.Setting, size int64, yield func(map[uint64]int64) bool) bool {
	dims, _ := grid.Fill(int(size), make([]int, len(settings)))
	values := map[uint64]int64{}
	for i, s := range settings {
		values[s.Key] = int64(dims[i])
	}
	return yield(values)
}

// raiseAll yields values of which none is below a bound, as a test of the least of several needs.
func raiseAll(settings []*plan.Setting, bound int64, yield func(map[uint64]int64) bool) bool {
	const mostLikely = 64
	values := map[uint64]int64{}
	for _, s := range settings {
		values[s.Key] = max(s.Val.N, bound)
	}
	return bound > mostLikely || yield(values)
}
