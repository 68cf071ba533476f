package accuracy

import (
	"fmt"
	"io"
	"maps"
	"slices"
)

// accepts reports whether f lies on a line where the program's fault may be reported.
func (p *Program) accepts(f Finding) bool { return p.original != nil || p.marks[f.Line] }

// Found reports whether the checks found the program's fault.
func (p *Program) Found() bool {
	return slices.ContainsFunc(p.Findings, p.accepts)
}

// Missed reports whether the checks saw a faulty program and did not find its fault.
func (p *Program) Missed() bool { return p.Vetted && p.Check != "" && !p.Found() }

// Unfounded returns the findings that lie on correct code: false alarms in a correct program, noise in a faulty one.
func (p *Program) Unfounded() []Finding {
	return slices.DeleteFunc(slices.Clone(p.Findings), p.accepts)
}

// A tally counts programs, for one check or for all.
type tally struct {
	faulty, found, foundByOwn, repeated, failed int
	alarms, noise                               int
}

// count tallies the programs for the checks that match.
func count(programs []*Program, match func(check string) bool) (t tally) {
	matches := func(f Finding) bool { return match(f.Check) }
	for _, p := range programs {
		unfounded := oneIf(slices.ContainsFunc(p.Unfounded(), matches))
		if p.Check == "" {
			t.alarms += unfounded
			continue
		}
		t.noise += unfounded
		if p.Vetted && match(p.Check) {
			t.faulty++
			t.found += oneIf(p.Found())
			t.foundByOwn += oneIf(slices.ContainsFunc(p.Findings, func(f Finding) bool { return p.accepts(f) && f.Check == p.Check }))
			t.repeated += oneIf(len(p.Findings)-len(p.Unfounded()) > 1)
			t.failed += oneIf(p.Failed)
		}
	}
	return t
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Report writes a Markdown table with a row for each check.
func Report(w io.Writer, programs []*Program) {
	var correct, ran, witnesses, reproduced int
	checks := map[string]bool{}
	for _, p := range programs {
		correct += oneIf(p.Vetted && p.Check == "")
		ran += oneIf(p.Ran)
		witnesses += p.Witnesses
		reproduced += p.Reproduced
		checks[p.Check] = true
		for _, f := range p.Findings {
			checks[f.Check] = true
		}
	}
	delete(checks, "")

	fmt.Fprintf(w, "| check | faulty | found | recall | by this check | reported twice | noise | false alarms in %d | fail when run |\n", correct)
	fmt.Fprintln(w, "| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |")
	row := func(name string, t tally) {
		recall, failed := "-", "-"
		if t.faulty > 0 {
			recall = fmt.Sprintf("%.1f%%", 100*float64(t.found)/float64(t.faulty))
		}
		if ran > 0 {
			failed = fmt.Sprint(t.failed)
		}
		fmt.Fprintf(w, "| %s | %d | %d | %s | %d | %d | %d | %d | %s |\n",
			name, t.faulty, t.found, recall, t.foundByOwn, t.repeated, t.noise, t.alarms, failed)
	}
	for _, check := range slices.Sorted(maps.Keys(checks)) {
		row("`"+check+"`", count(programs, func(c string) bool { return c == check }))
	}
	row("all", count(programs, func(string) bool { return true }))
	if ran > 0 {
		fmt.Fprintf(w, "\nRuns bore out %d of %d witnesses.\n", reproduced, witnesses)
	}
}

// Survival counts what became of findings in variants. It takes in only those whose programs the checks get right alone.
type Survival struct{ Faulty, Found, Correct, Alarms int }

// Survived counts the variants, which must have been vetted along with their programs.
func Survived(variants []*Program) (s Survival) {
	for _, v := range variants {
		switch {
		case v.Alone.Found():
			s.Faulty++
			s.Found += oneIf(v.Found())
		case v.Check == "" && v.Alone.Findings == nil:
			s.Correct++
			s.Alarms += oneIf(v.Findings != nil)
		}
	}
	return s
}

func (s Survival) String() string {
	return fmt.Sprintf("Of %d faults found alone, %d are still found (%.1f%%). Of %d correct programs, %d now have a false alarm.",
		s.Faulty, s.Found, 100*float64(s.Found)/float64(max(1, s.Faulty)), s.Correct, s.Alarms)
}

// Details writes a line for each miss, false alarm, piece of noise, repeated finding and objection.
func Details(w io.Writer, programs []*Program) {
	for _, p := range programs {
		if p.Missed() && p.Alone != nil && p.Alone.Found() {
			fmt.Fprintf(w, "lost         %s (%s)\n", p.Name, p.Check)
		} else if p.Missed() {
			fmt.Fprintf(w, "missed       %s (%s)\n", p.Name, p.Check)
		}
		for _, f := range p.Findings {
			switch {
			case p.Check == "":
				fmt.Fprintf(w, "false alarm  %s/%s\n", p.Name, f)
			case !p.accepts(f):
				fmt.Fprintf(w, "noise        %s/%s\n", p.Name, f)
			case len(p.Findings)-len(p.Unfounded()) > 1:
				fmt.Fprintf(w, "repeated     %s/%s\n", p.Name, f)
			}
		}
		for _, objection := range p.Objections {
			fmt.Fprintf(w, "objection    %s %s\n", p.Name, objection)
		}
	}
}
