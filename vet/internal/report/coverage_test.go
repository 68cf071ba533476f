package report

import (
	"strings"
	"testing"

	"github.com/mpivet/mpivet/vet/internal/finding"
)

func TestCoverage(t *testing.T) {
	call := func(line int, category, message string) finding.Finding {
		return finding.Finding{Category: category, Note: finding.Note{Message: message, Start: finding.Position{File: "/app/a.go", Line: line, Column: 2}}}
	}
	var out strings.Builder
	err := Coverage(&out, "/app", []finding.Finding{
		call(10, Unchecked, "one reason"), call(10, Unchecked, "another"), call(9, Unchecked, "why"),
		call(3, Unchecked, "alone"), call(3, "checked", "by an importer"), call(4, "checked", ""), call(4, "checked", ""),
	})
	if want := "a.go:9:2: why\na.go:10:2: another\nchecked 2 of 4 MPI calls\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", &out, err, want)
	}
}
