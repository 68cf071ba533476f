//go:build integration

package drivers

import (
	"go/format"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/mpivet/mpivet/internal/testenv"
)

// TestFixes takes each FILE.go under analyzers that has a FILE.go.golden beside it, and
// fixes it through gopls and with mpivet -fix. Both must give the golden text, which must compile.
// The file's folder is a package that imports nothing else from the test data.
func TestFixes(t *testing.T) {
	source := filepath.Join(testenv.Root(), "analyzers")
	dir := testenv.Module(t, "fixes", "")
	golden := map[string]string{}
	err := fs.WalkDir(os.DirFS(source), ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go.golden") {
			folder := strings.ReplaceAll(filepath.Dir(path), "/", "_")
			if _, err := os.Stat(filepath.Join(dir, folder)); err != nil {
				copyFolder(t, filepath.Join(dir, folder), filepath.Join(source, filepath.Dir(path)))
			}
			golden[filepath.Join(folder, strings.TrimSuffix(filepath.Base(path), ".golden"))] = readFile(t, filepath.Join(source, path))
		}
		return err
	})
	if err != nil || len(golden) == 0 {
		t.Fatalf("found %d golden files: %v", len(golden), err)
	}

	e := startEditor(t, mpivetGopls(t), dir, object{})
	for file, want := range golden {
		e.open(file)
		e.fixAll(file)
		compareFixed(t, file+" in gopls", e.text[file], want)
	}

	fix := exec.Command(mpivet(t), "-fix", "./...")
	fix.Dir = dir
	if out, err := fix.CombinedOutput(); err != nil && fix.ProcessState.ExitCode() != 1 { // some findings have no fix
		t.Fatalf("%v\n%s", err, out)
	}
	for file, want := range golden {
		compareFixed(t, file+" after -fix", readFile(t, filepath.Join(dir, file)), want)
	}
	testenv.Go(t, dir, "build", "./...")
}

// fixAll takes one quick fix at a time, as a user does, until no finding has any.
func (e *editor) fixAll(file string) {
	for range strings.Count(e.text[file], "\n") {
		if !slices.ContainsFunc(e.diagnose(file)[file], func(d diagnostic) bool { return d.isOurs() && e.quickFix(file, d) }) {
			return
		}
	}
	e.t.Fatalf("the fixes of %s never end:\n%s", file, e.text[file])
}

func compareFixed(t *testing.T, name, got, want string) {
	t.Helper()
	formatted, err := format.Source([]byte(got))
	if wanted, _ := format.Source([]byte(want)); err != nil || string(formatted) != string(wanted) {
		t.Errorf("%v\n%s", err, udiff.Unified("golden", name, want, got))
	}
}
