package hosted

import (
	"go/token"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/mpivet/mpivet/vet/internal/toychecks"
)

func TestWrap(t *testing.T) {
	checks := Wrap(toychecks.New(), func(_ *analysis.Pass, d *analysis.Diagnostic) { d.Message += ", edited" })
	analysistest.Run(t, analysistest.TestData(), checks[0], "./user", "./crash")
}

func TestForEditor(t *testing.T) {
	for _, test := range []struct {
		name      string
		end       token.Pos
		text      string
		wantEdits int
	}{
		{"deleting a part", 11, "", 2},
		{"deleting it all", 20, "", 1},
		{"replacing", 11, "x", 1},
	} {
		edits := []analysis.TextEdit{{Pos: 10, End: test.end, NewText: []byte(test.text)}}
		d := analysis.Diagnostic{Pos: 10, End: 20, SuggestedFixes: []analysis.SuggestedFix{{TextEdits: edits}}}
		ForEditor(nil, &d)
		if got := len(d.SuggestedFixes[0].TextEdits); got != test.wantEdits {
			t.Errorf("%s: got %d edits, want %d", test.name, got, test.wantEdits)
		}
	}
}
