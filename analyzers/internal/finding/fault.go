package finding

import (
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// A Finding is a diagnostic of the named check.
type Finding struct {
	Check string
	analysis.Diagnostic
	// Elsewhere is set if the mistake is in another package. The diagnostic is then at the call that leads there.
	Elsewhere *Remote
}

// A Remote is a finding in the terms of another package.
type Remote struct {
	Line
	Notes []Line
}

// A Line is a message about a position.
type Line struct {
	code.Position
	Message string
}

func (n Note) line() Line {
	at := n.At.Visible()
	return Line{at.Func.Pkg.Position(at.Pos), n.Text}
}

func (f *Fault) finding(home *code.Package) Finding {
	if f.Hindsight != nil {
		f.Message = f.Hindsight()
	}
	found := Finding{Check: f.Check, Diagnostic: f.Diagnostic(home)}
	if f.At.Visible().Func.Pkg != home {
		found.Elsewhere = &Remote{Line: Note{f.At, f.Message}.line()}
		for _, n := range f.Notes {
			if n.At.Visible().Pos.Line != 0 {
				found.Elsewhere.Notes = append(found.Elsewhere.Notes, n.line())
			}
		}
	}
	return found
}

// A Fault is a finding in terms of places.
type Fault struct {
	Check   string
	At      *code.Place
	Message string
	Notes   []Note
	// Keys are the places of the mistake. Two faults that share one are the same mistake.
	Keys  []*code.Place
	Cause uint64 // another key, or 0
	// AnySize says that it might follow from a number of ranks that the code is not meant for.
	AnySize bool
	// Plain says that other settings could hide it, but not make it right.
	Plain bool
	// Lengths are those that did not fit. A setting may be meant to have one of them.
	Lengths []int64
	Size    int
	// Traced says that the run has kept its trail, and so the message may name more.
	Traced bool
	// Hindsight, if set, returns the message as the rest of the run has made it more exact.
	Hindsight func() string
}

type Note struct {
	At   *code.Place
	Text string
}

func (f *Fault) Note(at *code.Place, text string) {
	if at != nil {
		f.Notes = append(f.Notes, Note{at, text})
	}
}

// NoteCalls adds the calls that lead from one place down to another.
func (f *Fault) NoteCalls(from, to *code.Place) {
	var chain []Note
	for p := to; p != from && p.Caller != nil && p.Frame != from.Frame; p = p.Caller {
		if p.Caller != from && p.Caller.Pos.Line != 0 {
			chain = append(chain, Note{p.Caller, p.Func.Label + " is called here"})
		}
	}
	slices.Reverse(chain)
	const maxChain = 8
	f.Notes = append(f.Notes, chain[:min(len(chain), maxChain)]...)
}

// Diagnostic returns f as the package home shows it.
func (f *Fault) Diagnostic(home *code.Package) analysis.Diagnostic {
	var d analysis.Diagnostic
	d.Pos, d.End, d.Message = Note{f.At, f.Message}.anchor(home)
	for _, n := range f.Notes {
		var r analysis.RelatedInformation
		if r.Pos, r.End, r.Message = n.anchor(home); r.Pos.IsValid() && !slices.Contains(d.Related, r) {
			d.Related = append(d.Related, r)
		}
	}
	return d
}

// anchor returns where to show a note. Positions in other packages do not
// survive in facts, so such a note goes on the call that leads there, and names the line.
func (n Note) anchor(home *code.Package) (pos, end token.Pos, text string) {
	at := n.At.Visible()
	if text = n.Text; at.Func.Pkg != home {
		text = fmt.Sprintf("%s (in %s, at %s)", text, at.Func.Label, at)
	}
	for ; at != nil; at = at.Caller {
		if pos, end = at.Pos.Range(); pos.IsValid() {
			break
		}
	}
	return pos, end, text
}
