package fix

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/vet/internal/finding"
)

// replacing returns a finding whose fix replaces the first old in src.
func replacing(file, src, old, new string) finding.Finding {
	start := strings.Index(src, old)
	return finding.Finding{Fixes: []finding.Fix{{Edits: []finding.Edit{{File: file, Start: start, End: start + len(old), New: new, Digest: finding.Digest([]byte(src))}}}}}
}

func TestPlan(t *testing.T) {
	for _, test := range []struct {
		name, src string
		fixes     [][2]string
		want      string
		left      int
	}{
		{"formatted file stays so", "package p\n\nvar a = 1\n", [][2]string{{"1", "1\nvar  b=2"}}, "package p\n\nvar a = 1\nvar b = 2\n", 0},
		{"new lines follow CRLF", "package p\r\nvar a = 1\r\n", [][2]string{{"1", "1\nvar b = 2"}}, "package p\r\nvar a = 1\r\nvar b = 2\r\n", 0},
		{"equal fixes apply once", "package p\n\nvar a = 1\n", [][2]string{{"1", "2"}, {"1", "2"}}, "package p\n\nvar a = 2\n", 0},
		{"a colliding fix is left", "package p\n\nvar a = 123\n", [][2]string{{"12", "7"}, {"23", "8"}}, "package p\n\nvar a = 73\n", 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			file := writeFile(t, test.src)
			var findings []finding.Finding
			for _, f := range test.fixes {
				findings = append(findings, replacing(file, test.src, f[0], f[1]))
			}
			changes, left, err := Plan(findings)
			if err != nil || len(changes) != 1 || changes[0].New != test.want || len(left) != test.left {
				t.Errorf("got %q, %d left, error %v; want %q, %d left", changes, len(left), err, test.want, test.left)
			}
		})
	}
}

func TestPlanRefusesToBreakAFile(t *testing.T) {
	const src = "package p\n\nvar a = 1\n"
	_, _, err := Plan([]finding.Finding{replacing(writeFile(t, src), src, "1", "(")})
	if err == nil || !strings.Contains(err.Error(), "would not parse") {
		t.Errorf("got error %v", err)
	}
}

func TestOnlyTheAnalysedTextIsFixed(t *testing.T) {
	const analysed, saved = "package p\n\nvar a = 1\n", "package p\n\nvar b = 3\n"
	file := writeFile(t, saved)
	_, _, beforePlan := Plan([]finding.Finding{replacing(file, analysed, "1", "2")})
	afterPlan := Change{file, analysed, "package p\n"}.Write()
	for _, err := range []error{beforePlan, afterPlan} {
		if err == nil || !strings.Contains(err.Error(), "has changed since it was checked") {
			t.Errorf("got error %v", err)
		}
	}
	if text, _ := os.ReadFile(file); string(text) != saved {
		t.Errorf("the file became %q", text)
	}
	if entries, _ := os.ReadDir(filepath.Dir(file)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestWriteReplacesWhole(t *testing.T) {
	file := writeFile(t, "old")
	link, before := file+".link", file+".before"
	if err := errors.Join(os.Chmod(file, 0o640), os.Symlink(file, link), os.Link(file, before)); err != nil {
		t.Fatal(err)
	}
	if err := (Change{link, "old", "new"}).Write(); err != nil {
		t.Fatal(err)
	}
	// A write in place, which can be cut off, would show through the hard link.
	for name, want := range map[string]string{file: "new", link: "new", before: "old"} {
		if text, _ := os.ReadFile(name); string(text) != want {
			t.Errorf("%s holds %q, want %q", name, text, want)
		}
	}
	if info, err := os.Stat(file); err != nil || info.Mode() != 0o640 {
		t.Errorf("got %v, %v; want mode 0640", info, err)
	}
}

func writeFile(t *testing.T, src string) string {
	file := filepath.Join(t.TempDir(), "p.go")
	if err := os.WriteFile(file, []byte(src), 0o666); err != nil {
		t.Fatal(err)
	}
	return file
}
