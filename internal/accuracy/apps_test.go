package accuracy

import (
	"maps"
	"slices"
	"testing"

	"github.com/mpivet/mpivet/internal/accuracy/randprog"
	"github.com/mpivet/mpivet/internal/testenv"
)

// TestApps leaves out the applications' tests, which add to the cost.
func TestApps(t *testing.T) {
	all := CountApps(wantAppsRight(t, "apps", false)...)
	wantFloor(t, "apps at the place", all.Mistakes, figures{found: all.Placed})
}

func TestIdioms(t *testing.T) { wantAppsRight(t, "idioms", true) }

// wantAppsRight wants every mistake in a folder found and the correct applications silent, but for those in known.txt.
func wantAppsRight(t *testing.T, folder string, tests bool) []*App {
	testenv.NeedModule(t, testenv.Gonum)
	apps, err := LoadApps(testdata(folder), tests)
	if err != nil {
		t.Fatal(err)
	}
	if err := VetApps(apps); err != nil {
		t.Fatal(err)
	}
	known := readKnown(t, folder)
	for _, app := range apps {
		if known.unexpected(t, app.Name, app.Findings != nil) {
			t.Errorf("false alarms in %s: %s", app.Name, app.Findings)
		}
		for _, m := range app.Mistakes {
			if known.unexpected(t, m.Name, len(m.New()) == 0) {
				t.Errorf("missed %s", m.Name)
			}
		}
	}
	return apps
}

func TestMatrixInFlight(t *testing.T) {
	testenv.NeedModule(t, testenv.Gonum)
	const source = `package main

import (
	"gonum.org/v1/gonum/mat"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		grad, sum := mat.NewDense(1, 1, []float64{1}), make([]float64, 1)
		r := world.Iallreduce(grad.RawMatrix().Data, sum, mpi.Sum)
		println(grad.At(0, 0))
		grad.Zero() // BUG: inflight
		_, err := r.Wait()
		return err
	})
}
`
	programs := []*Program{newProgram("bad/matrix", randprog.Files{"main.go": []byte(source)})}
	vetAll(t, programs)
	if !programs[0].Found() {
		t.Error("the write to the matrix was missed")
	}
	wantNothingUnfounded(t, programs)
}

func TestMistakes(t *testing.T) {
	dir := t.TempDir()
	err := randprog.Files{
		"app/main.go":     []byte("package main\nimport \"app/a\"\nimport \"app/b\"\n"),
		"app/a/a.go":      []byte("package a\n\n\n\n\nvar x = 1\nvar y = 2\n"),
		"app/b/b.go":      []byte("package b\n"),
		"app/b/b_test.go": []byte("package b\n"),
		// The hunk lies a line further down than it says.
		"app/mistakes/m.patch": []byte("Why.\n--- a/a/a.go\n+++ b/a/a.go\n@@ -5,2 +5,2 @@\n var x = 1\n-var y = 2\n+var y = 3\n"),
	}.Write(dir)
	if err != nil {
		t.Fatal(err)
	}
	apps, err := LoadApps(dir, false)
	if err != nil {
		t.Fatal(err)
	}
	app, m := apps[0], apps[0].Mistakes[0]
	if got := slices.Sorted(maps.Keys(app.files)); !slices.Equal(got, []string{"a/a.go", "b/b.go", "main.go"}) {
		t.Errorf("the application has %q", got)
	}
	want := map[string]string{
		"main.go": "package main\nimport \"cases/app/mistakes/m/a\"\nimport \"cases/app/b\"\n",
		"a/a.go":  "package a\n\n\n\n\nvar x = 1\nvar y = 3\n",
	}
	if !maps.EqualFunc(m.files, want, func(a []byte, b string) bool { return string(a) == b }) {
		t.Errorf("the mistake has %q, want %q", m.files, want)
	}

	at := func(file string, line int, message string) Finding {
		return Finding{Line{file, line}, "deadlock", message}
	}
	app.Findings = []Finding{at("a/a.go", 6, "old, see a.go:1")}
	m.Findings = []Finding{at("a/a.go", 7, "old, see a.go:2"),
		at("a/a.go", 4, "near"), at("a/a.go", 3, "too far"), at("main.go", 7, "another file"), at("main.go", 1, "see a.go:10")}
	if got, want := CountApps(app), (AppTally{Mistakes: 1, Found: 1, Placed: 1, Findings: 4, PlacedFindings: 2, Alarms: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestBadPatches(t *testing.T) {
	for _, patch := range []string{"", "+++ b/a.go\n@@ -1 +1 @@\n-other\n+new\n", "+++ b/absent.go\n@@ -1 +1 @@\n-old\n+new\n"} {
		if _, err := applyPatch(randprog.Files{"a.go": []byte("old\n")}, patch); err == nil {
			t.Errorf("%q applied", patch)
		}
	}
}
