package golangci

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/vet/internal/hosted"
)

// combine returns one analyzer that reports the findings of all the checks, in a form
// that outlasts golangci-lint's default filters. Those drop repeats of a text, all but
// one issue on a line, and everything in a generated file.
func combine(checks []*analysis.Analyzer) *analysis.Analyzer {
	all := &analysis.Analyzer{Name: "mpivet", Doc: "find mistakes in MPI programs"}
	for _, check := range hosted.Wrap(checks, foldChain) {
		all.Requires = append(all.Requires, collecting(check))
	}
	all.Run = func(pass *analysis.Pass) (any, error) {
		var found []analysis.Diagnostic
		for _, check := range all.Requires {
			found = append(found, pass.ResultOf[check].([]analysis.Diagnostic)...)
		}
		slices.SortStableFunc(found, func(a, b analysis.Diagnostic) int { return cmp.Compare(a.Pos, b.Pos) })
		report(pass, found)
		return nil, nil
	}
	return all
}

// collecting returns a copy of a check whose result is its findings.
func collecting(check *analysis.Analyzer) *analysis.Analyzer {
	copied := *check
	copied.ResultType = reflect.TypeFor[[]analysis.Diagnostic]()
	copied.Run = func(hostPass *analysis.Pass) (any, error) {
		var found []analysis.Diagnostic
		pass := *hostPass
		pass.Report = func(d analysis.Diagnostic) {
			d.Message = check.Name + ": " + d.Message
			found = append(found, d)
		}
		_, err := check.Run(&pass)
		return found, err
	}
	return &copied
}

// foldChain moves related information into the message, because golangci-lint
// would count each piece as an issue of its own.
func foldChain(pass *analysis.Pass, d *analysis.Diagnostic) {
	var links []string
	for _, r := range d.Related {
		links = append(links, line(pass, r.Pos)+": "+r.Message)
	}
	if links != nil {
		d.Message += " [chain: " + strings.Join(links, "; ") + "]"
	}
	d.Related = nil
}

func line(pass *analysis.Pass, pos token.Pos) string {
	at := pass.Fset.Position(pos)
	return fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)
}

// report ends each message with its place, which makes it unique, and with the others on its line.
func report(pass *analysis.Pass, found []analysis.Diagnostic) {
	generated := map[string]bool{}
	var byHand token.Pos
	for _, file := range pass.Files {
		// Cgo's translations are generated too, but lead back to the user's files.
		name := pass.Fset.Position(file.Package).Filename
		generated[name] = ast.IsGenerated(file) && name == pass.Fset.File(file.Package).Name()
		if !generated[name] && !byHand.IsValid() {
			byHand = file.Package
		}
	}
	var pointers []string
	onLine := map[string][]string{}
	for _, d := range found {
		onLine[line(pass, d.Pos)] = append(onLine[line(pass, d.Pos)], d.Message)
	}
	for _, d := range found {
		at := line(pass, d.Pos)
		others := slices.DeleteFunc(slices.Clone(onLine[at]), func(m string) bool { return m == d.Message })
		place := path.Join(pass.Pkg.Path(), at)
		if generated[pass.Fset.Position(d.Pos).Filename] {
			pointers = append(pointers, place+": "+d.Message)
		}
		d.Message += " [at " + strings.Join(append([]string{place}, others...), "; also ") + "]"
		pass.Report(d)
	}
	if pointers != nil && byHand.IsValid() {
		pass.Reportf(byHand, "in generated code: %s", strings.Join(pointers, "; "))
	}
}
