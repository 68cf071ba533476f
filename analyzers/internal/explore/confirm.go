package explore

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// confirm reports the faults that a job has shown under settings that replay picked, unless other settings
// clear them. A program need not work with every value, so such a fault is one only if it stays.
// If an input list has only had the wrong length, the plan takes on the right one. It returns the job that goes with the plan.
func (x *exploration) confirm(p *plan.Plan, j *model.Job) *model.Job {
	ledger := x.monitor.Ledger
	defer x.explain(*p)
	for _, f := range j.Doubtful {
		if ledger.Has(f) {
			ledger.Enter(f)
			continue
		}
		// What a guess of its own has led to is another question.
		id := ident.Mix(f.ID(), uint64(len(p.Choices)))
		if j.Mismatch != nil || !x.cleared[id] {
			for _, other := range fittingLists(*p, j.Replay, f) {
				if next := x.run(other); next.Clears(f, j) {
					x.cleared[id], p.Values = true, other.Values
					return x.confirm(p, next)
				}
			}
		}
		x.cleared[id] = x.cleared[id] || slices.ContainsFunc(otherSettings(*p, j.Replay, f, ledger.Checks[f.Check]), func(other plan.Plan) bool {
			// A run that has left a setting unknown sees less, and so proves nothing.
			given := other.Values
			return x.suit(&other).Clears(f, j) && unset(other) <= unset(*p) && keepsShares(j.Replay, given, other.Values)
		})
		if !x.cleared[id] {
			noteSettings(&f, j.Replay)
			ledger.Enter(f)
		}
	}
	return j
}

// explain runs a plan once more, with a trace, if the ledger has new faults. That is outside the budget.
func (x *exploration) explain(p plan.Plan) {
	if n := x.monitor.Ledger.Len() + len(x.monitor.Ledger.Tentative); n > x.explained {
		spent := x.spent
		x.runOnce(p, true)
		x.spent, x.explained = spent, n
	}
}

// otherSettings returns the plans that might clear a fault of the run.
func otherSettings(p plan.Plan, r *interp.Run, f finding.Fault, traits finding.Traits) (plans []plan.Plan) {
	if p.Scale == plan.Roomy && traits.NeedsRoom {
		return nil
	}
	defaults := r.HasDefaults
	p.StopAt, p.MaxSteps, p.Values = 0, 0, maps.Collect(maps.All(p.Values))
	for _, s := range r.Settings {
		// The program means to work with any value of one that it shares out, and a default would hide that one is unshared.
		if s.Shared && p.Scale == plan.Uneven || s.Chosen && r.IsUnshared(s) {
			p.Values[s.Key], defaults = s.Val.N, false
		}
	}
	scaled := func(scale plan.Scale) {
		if other := p; p.Scale != scale || p.Lean {
			other.Scale, other.Lean, other.Defaults = scale, false, p.Defaults || scale == plan.AsWritten
			plans = append(plans, other)
		}
	}
	if defaults {
		scaled(plan.AsWritten)
	}
	if !p.Lean {
		scaled(plan.Roomy)
	}
	scaled(plan.Small)
	for _, n := range f.Lengths {
		other := p
		other.Values = map[uint64]int64{}
		for _, s := range r.Settings {
			if s.Chosen && s.Val.N > 2 {
				other.Values[s.Key] = n
			}
		}
		if maps.Copy(other.Values, p.Values); n > 2 {
			plans = append(plans, other)
		}
	}
	return plans
}

// keepsShares reports whether the settings that a run shares out unequally have kept the values that they were given.
func keepsShares(r *interp.Run, given, now map[uint64]int64) bool {
	return !slices.ContainsFunc(r.Settings, func(s *plan.Setting) bool {
		n, fixed := given[s.Key]
		return s.Shared && r.Scale == plan.Uneven && fixed && now[s.Key] != n
	})
}

// fittingLists returns plans in which an input list has a length that may suit the other settings, as that of a restart file does.
func fittingLists(p plan.Plan, r *interp.Run, f finding.Fault) (plans []plan.Plan) {
	var lengths []int64
	for _, n := range f.Lengths {
		lengths = append(lengths, n, n*int64(p.Size), n*int64(p.Size)-1, (n-1)*int64(p.Size)+1)
	}
	slices.Sort(lengths)
	for _, n := range slices.Compact(lengths) {
		other := p
		other.StopAt, other.Values = 0, maps.Collect(maps.All(p.Values))
		for _, s := range r.Settings {
			if r.IsList(s) && n > s.Val.N && n <= value.MaxElems {
				other.Values[s.Key] = n
			}
		}
		if !maps.Equal(other.Values, p.Values) {
			plans = append(plans, other)
		}
	}
	return plans
}

// noteSettings adds the values under which the fault has shown, if they are few.
func noteSettings(f *finding.Fault, r *interp.Run) {
	const few = 4
	chosen := slices.DeleteFunc(slices.Clone(r.Settings), func(s *plan.Setting) bool { return !s.Chosen })
	for _, s := range chosen {
		if len(chosen) <= few {
			f.Note(s.At, fmt.Sprintf("replay takes a setting that is used here to be %d", s.Val.N))
		}
	}
}

// unset counts the settings to which a plan gives no value.
func unset(p plan.Plan) (n int) {
	for _, v := range p.Values {
		if v == plan.Unset {
			n++
		}
	}
	return n
}
