//go:build integration

package drivers

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/mpivet/mpivet/internal/testenv"
)

var withGolangci = flag.Bool("golangci", false, "also build golangci-lint, which takes four CPU minutes, and compare it")

// TestDriversAgree holds every driver to the findings of go vet, with their chains,
// on the first corpus, a part of the second, and a package of directives.
func TestDriversAgree(t *testing.T) {
	dir := testenv.Module(t, "cases", filepath.Join(testenv.Root(), "testdata", "cases"))
	copyFolder(t, filepath.Join(dir, "directives"), "testdata/directives")
	copyHardToLoad(t, dir, filepath.Join(testenv.Root(), "testdata", "corpus"))
	calls := leadingCalls{}
	list := func(findings []string) string {
		for i, f := range findings {
			findings[i] = calls.shorten(withoutCgoColumn(t, dir, strings.TrimPrefix(f, dir+"/")))
		}
		slices.Sort(findings)
		return strings.Join(findings, "\n") + "\n"
	}
	want := list(underVet(t, dir))
	if !strings.Contains(want, "bad/hidden_barrier/main.go") || strings.Count("\n"+want, "\ndirectives/") != 2 {
		t.Fatalf("go vet should find the hidden barrier, and two mistakes in directives/:\n%s", want)
	}
	drivers := map[string]func(*testing.T, string) []string{"standalone": standalone, "gopls": underGopls}
	if *withGolangci {
		drivers["golangci-lint"] = underGolangci
	}
	for name, driver := range drivers {
		t.Run(name, func(t *testing.T) {
			if got := list(driver(t, dir)); got != want {
				t.Error(udiff.Unified("go vet", name, want, got))
			}
		})
	}
}

// copyHardToLoad copies the programs that each driver loads in its own way:
// those with tests, sub-packages or cgo.
func copyHardToLoad(t *testing.T, dir, corpus string) {
	chosen := map[string]bool{}
	for _, pattern := range []string{"*/*/*_test.go", "*/*/*/*.go", "*/c_free_*/main.go"} {
		files, _ := fs.Glob(os.DirFS(corpus), pattern)
		if files == nil {
			t.Fatalf("the corpus has no %s", pattern)
		}
		for _, file := range files {
			chosen[filepath.Join(strings.Split(file, "/")[:2]...)] = true
		}
	}
	for program := range chosen {
		copyFolder(t, filepath.Join(dir, program), filepath.Join(corpus, program))
	}
}

func copyFolder(t *testing.T, to, from string) {
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
}

// withoutCgoColumn drops the column in a file that imports "C", where gopls reads
// the source and the other drivers read cgo's translation of it.
func withoutCgoColumn(t *testing.T, dir, finding string) string {
	parts := strings.SplitN(finding, ":", 4)
	source, err := os.ReadFile(filepath.Join(dir, parts[0]))
	if err != nil {
		t.Fatalf("%s: %v", finding, err)
	}
	if bytes.Contains(source, []byte(`import "C"`)) {
		parts = slices.Delete(parts, 2, 3)
	}
	return strings.Join(parts, ":")
}

// leadingCalls holds the calls that lead to a mistake in an imported package. Go vet puts such
// a finding at the mistake, and editors at the call, so only that call and the check are compared.
type leadingCalls map[string]bool

var (
	findingStart = regexp.MustCompile(`^([^/]+/[^/]+)/(?:\S+/)?([^/:]+:\d+)\S* (\w+): `)
	leadingCall  = regexp.MustCompile(`(\S+:\d+): it shows under this call\]$`)
)

func (calls leadingCalls) shorten(finding string) string {
	start := findingStart.FindStringSubmatch(finding)
	if start == nil {
		return finding
	}
	program, line, check := start[1], start[2], start[3]
	call := leadingCall.FindStringSubmatch(finding)
	if call != nil {
		line = call[1]
	}
	short := fmt.Sprintf("%s, under the call at %s: %s", program, line, check)
	if calls[short] = calls[short] || call != nil; calls[short] {
		return short
	}
	return finding
}

// describe spells a finding as golangci-lint does, which tells the least about its chain.
func describe(position, check, message string, chain []string) string {
	if len(chain) > 0 {
		message += " [chain: " + strings.Join(chain, "; ") + "]"
	}
	return position + ": " + check + ": " + message
}

func position(file string, line, column int) string {
	return fmt.Sprintf("%s:%d:%d", file, line, column)
}

func link(position, message string) string {
	return filepath.Base(position[:strings.LastIndexByte(position, ':')]) + ": " + message
}

// output runs a command that must end with the given exit code.
func output(t *testing.T, dir string, code int, program string, args ...string) []byte {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != code {
		t.Fatalf("%v: %v, want exit code %d\n%s", cmd, err, code, out)
	}
	return out
}

func underVet(t *testing.T, dir string) (findings []string) {
	decoder := json.NewDecoder(bytes.NewReader(output(t, dir, 0, "go", "vet", "-vettool="+mpivet(t), "-json", "./...")))
	for decoder.More() {
		var tree map[string]map[string][]struct {
			Posn, Message string
			Related       []struct{ Posn, Message string }
		}
		if err := decoder.Decode(&tree); err != nil {
			t.Fatal(err)
		}
		for _, checks := range tree {
			for check, diagnostics := range checks {
				for _, d := range diagnostics {
					var chain []string
					for _, r := range d.Related {
						chain = append(chain, link(r.Posn, r.Message))
					}
					findings = append(findings, describe(d.Posn, check, d.Message, chain))
				}
			}
		}
	}
	return findings
}

func standalone(t *testing.T, dir string) (findings []string) {
	type note struct {
		Message string
		Start   struct {
			File         string
			Line, Column int
		}
	}
	at := func(n note) string { return position(n.Start.File, n.Start.Line, n.Start.Column) }
	var list []struct {
		note
		Check   string
		Related []note
	}
	if err := json.Unmarshal(output(t, dir, 1, mpivet(t), "-json", "./..."), &list); err != nil {
		t.Fatal(err)
	}
	for _, f := range list {
		var chain []string
		for _, r := range f.Related {
			chain = append(chain, link(at(r), r.Message))
		}
		findings = append(findings, describe(at(f.note), f.Check, f.Message, chain))
	}
	return findings
}

func underGopls(t *testing.T, dir string) (findings []string) {
	e := startEditor(t, mpivetGopls(t), dir, object{})
	// To pull a file's diagnostics is far quicker than to open it, but leaves its package's tests out.
	byFile := map[string][]diagnostic{}
	var opened []string
	e.check(fs.WalkDir(os.DirFS(dir), ".", func(file string, _ fs.DirEntry, err error) error {
		if filepath.Ext(file) != ".go" {
			return err
		}
		if tests, _ := fs.Glob(os.DirFS(dir), filepath.Dir(file)+"/*_test.go"); tests != nil {
			opened = append(opened, file)
		} else {
			byFile[file] = e.pull(file)
		}
		return nil
	}))
	for _, file := range opened {
		e.open(file)
	}
	maps.Copy(byFile, e.diagnose(opened...))

	at := func(file string, s span) string { return position(file, s.Start.Line+1, s.Start.Character+1) }
	for file, diagnostics := range byFile {
		for _, d := range diagnostics {
			if !d.isOurs() {
				continue
			}
			var chain []string
			for _, r := range d.RelatedInformation {
				chain = append(chain, link(at(r.Location.URI, r.Location.Range), r.Message))
			}
			findings = append(findings, describe(at(file, d.Range), d.Source, d.Message, chain))
		}
	}
	return findings
}

func underGolangci(t *testing.T, dir string) (findings []string) {
	t.Setenv("GOLANGCI_LINT_CACHE", t.TempDir())
	writeFile(t, filepath.Join(dir, ".golangci.yml"), documentedConfig(t))
	out := output(t, dir, 1, golangci(t), "run", "--default=none", "--allow-parallel-runners", "--output.json.path=stdout", "--show-stats=false")
	var report struct {
		Issues []struct {
			Text string
			Pos  struct {
				Filename     string
				Line, Column int
			}
		}
	}
	if err := json.Unmarshal(out, &report); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, issue := range report.Issues {
		if text, _, placed := strings.Cut(issue.Text, " [at "); placed { // the rest repeats what others say
			findings = append(findings, position(issue.Pos.Filename, issue.Pos.Line, issue.Pos.Column)+": "+text)
		}
	}
	return findings
}

// documentedConfig returns the .golangci.yml that the manual gives.
func documentedConfig(t *testing.T) string {
	_, config, _ := strings.Cut(readFile(t, filepath.Join(testenv.Root(), "docs", "golangci-lint.md")), "# .golangci.yml\n")
	config, _, _ = strings.Cut(config, "```")
	return config
}
