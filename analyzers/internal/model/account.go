package model

import (
	"cmp"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

type callSite struct {
	fn  *code.Func
	pos code.Pos
}

// account notes that replay has reached a call. If it could not check the call, lacks says why.
func (j *Job) account(at *code.Place, lacks string) {
	j.unsettled = j.unsettled || lacks != ""
	stack := at.Stack()
	always, reached := j.checked[stack]
	j.checked[stack] = lacks == "" && (always || !reached)
	j.reached(at, lacks)
}

func (j *Job) reached(at *code.Place, lacks string) {
	at = at.Visible()
	site := callSite{at.Func, at.Pos}
	if old, reached := j.calls[site]; !reached || old != "" && lacks == "" {
		j.calls[site] = lacks
		j.Progress++
	}
}

// Call reports whether a job has reached the call at a position in fn, and if none has checked it, why.
func (m *Monitor) Call(fn *code.Func, pos code.Pos) (reached bool, lacks string) {
	lacks, reached = m.calls[callSite{fn, pos}]
	return reached, lacks
}

// Checked returns the calls that some job has checked.
func (m *Monitor) Checked() (checked []code.Position) {
	for site, lacks := range m.calls {
		if lacks == "" && site.pos.Line != 0 {
			checked = append(checked, site.fn.Pkg.Position(site.pos))
		}
	}
	slices.SortFunc(checked, func(a, b code.Position) int {
		return cmp.Or(cmp.Compare(a.Pkg, b.Pkg), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col))
	})
	return checked
}
