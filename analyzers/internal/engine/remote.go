package engine

import (
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/comment"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
)

// InDependencies lets a finding lie in another package of the module than the one being analyzed,
// where it would otherwise go on the call that leads there. Only some drivers can show that.
var InDependencies bool

// An ignore is an //mpivet:ignore as importers know it.
type ignore struct {
	Check, File string
	From, To    int32 // lines
}

func ignores(pass *analysis.Pass) (all []ignore) {
	for _, d := range comment.Directives(pass.Fset, pass.Files) {
		if d.Verb != comment.Ignore || len(d.Words) < 2 {
			continue
		}
		at := pass.Fset.Position(d.Pos())
		from, to := d.Line, d.Line
		if d.Node != nil {
			from, to = pass.Fset.Position(d.Node.Pos()).Line, pass.Fset.Position(d.Node.End()).Line
		}
		all = append(all, ignore{d.Words[0], filepath.Base(at.Filename), int32(from), int32(to)})
	}
	return all
}

// ignoredThere reports whether a finding is in another package, and under a directive of that package's.
func ignoredThere(f finding.Finding, deps []stored) bool {
	at := f.Elsewhere
	return at != nil && slices.ContainsFunc(deps, func(dep stored) bool {
		return dep.Path == at.Pkg && slices.ContainsFunc(dep.Ignores, func(i ignore) bool {
			return i.Check == f.Check && i.File == at.File && i.From <= at.Position.Line && at.Position.Line <= i.To
		})
	})
}

// Locate returns a position for a place in a package of the pass's module, or NoPos.
// Facts carry no positions, so it adds a file that has just that place to the pass's set.
func Locate(pass *analysis.Pass, at code.Position) token.Pos {
	own := strings.TrimSuffix(pass.Pkg.Path(), "_test")
	inModule := func(path string) bool { return strings.HasPrefix(path+"/", pass.Module.Path+"/") }
	if pass.Module == nil || !inModule(own) || !inModule(at.Pkg) {
		return token.NoPos
	}
	way, err := filepath.Rel(filepath.FromSlash(own), filepath.FromSlash(at.Pkg))
	if err != nil {
		return token.NoPos
	}
	name := filepath.Join(filepath.Dir(pass.Fset.Position(pass.Files[0].Package).Filename), way, at.File)
	if _, err := os.Stat(name); err != nil { // a nested module, or a file that cgo has made
		return token.NoPos
	}
	file := pass.Fset.AddFile(name, -1, 1)
	file.AddLineColumnInfo(0, name, int(at.Line), int(at.Col))
	return file.Pos(0)
}

// relocate returns a finding at the line of the mistake, if that is in another package and the driver can show it.
func relocate(pass *analysis.Pass, f finding.Finding) analysis.Diagnostic {
	if f.Elsewhere == nil || !InDependencies {
		return f.Diagnostic
	}
	d := analysis.Diagnostic{Pos: Locate(pass, f.Elsewhere.Position), Message: f.Elsewhere.Message}
	if !d.Pos.IsValid() {
		return f.Diagnostic
	}
	for _, n := range f.Elsewhere.Notes {
		if pos := Locate(pass, n.Position); pos.IsValid() {
			d.Related = append(d.Related, analysis.RelatedInformation{Pos: pos, Message: n.Message})
		}
	}
	d.Related = append(d.Related, analysis.RelatedInformation{Pos: f.Pos, End: f.End, Message: "it shows under this call"})
	return d
}
