// Package hosted adapts the checks to programs that run them among many others: gopls and
// golangci-lint. The gopls installer copies this file, so it imports nothing of this module.
package hosted

import (
	"fmt"
	"log"
	"reflect"
	"runtime/debug"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// An Edit adjusts a diagnostic to what the host can show.
type Edit func(*analysis.Pass, *analysis.Diagnostic)

// Wrap returns copies of the checks that pass each diagnostic through edit, and that
// report an internal error or a panic as a diagnostic, since gopls would drop it.
func Wrap(checks []*analysis.Analyzer, edit Edit) []*analysis.Analyzer {
	w := wrapper{edit, map[*analysis.Analyzer]*analysis.Analyzer{}}
	return w.wrapAll(checks)
}

type wrapper struct {
	edit   Edit
	copies map[*analysis.Analyzer]*analysis.Analyzer
}

// An outcome is a copy's result. It never fails in the host's eyes, which would
// keep the checks that require it from running and from saying why.
type outcome struct {
	result any
	err    error
}

func (w wrapper) wrapAll(analyzers []*analysis.Analyzer) (copies []*analysis.Analyzer) {
	for _, a := range analyzers {
		copies = append(copies, w.wrap(a))
	}
	return copies
}

func (w wrapper) wrap(a *analysis.Analyzer) *analysis.Analyzer {
	if strings.Contains(a.URL, "golang.org/x/tools/") {
		return a // the host runs it anyway, and should do so once
	}
	if wrapped, ok := w.copies[a]; ok {
		return wrapped
	}
	wrapped := *a
	wrapped.Requires = w.wrapAll(a.Requires)
	wrapped.ResultType = reflect.TypeFor[outcome]()
	wrapped.Run = func(pass *analysis.Pass) (any, error) {
		result, err := w.run(a, pass)
		if err != nil && len(pass.Files) > 0 {
			reportFailure(pass, err)
		}
		return outcome{result, err}, nil
	}
	w.copies[a] = &wrapped
	return &wrapped
}

// run gives the original analyzer the pass that it would have had.
func (w wrapper) run(a *analysis.Analyzer, hostPass *analysis.Pass) (result any, err error) {
	pass := *hostPass
	pass.Analyzer = a
	pass.Report = func(d analysis.Diagnostic) {
		w.edit(hostPass, &d)
		hostPass.Report(d)
	}
	pass.ResultOf = map[*analysis.Analyzer]any{}
	for i, required := range a.Requires {
		input := hostPass.ResultOf[hostPass.Analyzer.Requires[i]]
		if o, ok := input.(outcome); ok {
			if o.err != nil {
				return nil, o.err
			}
			input = o.result
		}
		pass.ResultOf[required] = input
	}
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
			log.Printf("mpivet: %s on %s: %v\n%s", a.Name, pass.Pkg.Path(), err, debug.Stack())
		}
	}()
	return a.Run(&pass)
}

// reportFailure marks every file, because an editor shows diagnostics only for those that are open.
func reportFailure(pass *analysis.Pass, err error) {
	for _, file := range pass.Files {
		pass.ReportRangef(file.Name, "internal error in mpivet, so check %s skipped this package: %v", pass.Analyzer.Name, err)
	}
}

// ForEditor keeps editors from greying out a finding's code as unneeded, which gopls
// asks of them when all of its fixes only delete. An empty insertion prevents that.
func ForEditor(_ *analysis.Pass, d *analysis.Diagnostic) {
	if len(d.SuggestedFixes) == 0 {
		return
	}
	fix := d.SuggestedFixes[0]
	for _, e := range fix.TextEdits {
		if len(e.NewText) > 0 || e.Pos <= d.Pos && d.End <= e.End && d.End.IsValid() {
			return // not a deletion, or the code really is unneeded
		}
	}
	if n := len(fix.TextEdits); n > 0 {
		end := fix.TextEdits[n-1].End
		fix.TextEdits = append(fix.TextEdits[:n:n], analysis.TextEdit{Pos: end, End: end})
		d.SuggestedFixes = append([]analysis.SuggestedFix{fix}, d.SuggestedFixes[1:]...)
	}
}
