package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/vet/internal/finding"
)

func excerptOf(t *testing.T, terminal Terminal, source, message string, line int) string {
	terminal.Dir = t.TempDir()
	file := filepath.Join(terminal.Dir, "a.go")
	if err := os.WriteFile(file, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	note := finding.Note{
		Message: message,
		Start:   finding.Position{File: file, Line: line, Column: 1},
		End:     finding.Position{File: file, Line: line + 1, Column: 1},
	}
	var out strings.Builder
	if err := Excerpts(&out, terminal, []finding.Finding{{Check: "c", Note: note}}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestExcerpts(t *testing.T) {
	wide := Terminal{Width: 80}
	for _, test := range []struct{ name, got, want string }{
		{"wraps the message", excerptOf(t, Terminal{Width: 11}, "f()", "one two three", 1), "  one two\n  three\n"},
		{"underlines a first line to its end", excerptOf(t, wide, "f(a,\nb)", "m", 1), "| f(a,\n        | ^^^^\n"},
		{"defuses control codes", excerptOf(t, wide, "f(`\x1b[2J`)", "\x1b[2J", 1), "  \uFFFD[2J\n      1 | f(`\uFFFD[2J`)"},
		{"does without a missing line", excerptOf(t, wide, "f()", "m", 9), "a.go:9:1: c\n  m\n\n"},
		{"paints", excerptOf(t, Terminal{Width: 80, Color: true}, "f()", "m", 1), "\x1b[1;31m^^^\x1b[0m"},
	} {
		if !strings.Contains(test.got, test.want) {
			t.Errorf("%s: %q lacks %q", test.name, test.got, test.want)
		}
	}
}

func TestSARIFMessageStaysText(t *testing.T) {
	for text, want := range map[string]string{"buf[0] is written": "buf[0] is written", "Alloc[int](1)": `Alloc\[int\](1)`, "[]int{0}": "[]int{{0}}"} {
		if got := sarifMessage(text).Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
