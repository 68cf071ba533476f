//go:build integration && unix

package accuracy

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/accuracy/randprog"
)

func wantNoObjections(t *testing.T, programs []*Program, sizes ...int) {
	t.Helper()
	vetAll(t, programs)
	if err := Run(programs, sizes...); err != nil {
		t.Fatal(err)
	}
	witnesses := 0
	for _, p := range programs {
		witnesses += p.Witnesses
		for _, objection := range p.Objections {
			t.Errorf("%s %s", p.Name, objection)
		}
	}
	if witnesses == 0 {
		t.Error("no witness was tried")
	}
}

// TestCasesRun runs a sample, since each program costs a link. The accuracy command runs them all.
func TestCasesRun(t *testing.T) {
	wantNoObjections(t, everyNth(4, mustLoad(t, "cases")), 1, 2, 3, 4, 8)
}

// TestCorpusRuns runs a sample. The accuracy command runs all of it.
func TestCorpusRuns(t *testing.T) {
	var sample []*Program
	for i, p := range mustLoad(t, "corpus") {
		if i%100 == 0 || p.Name == "bad/isend_wait_ring" { // so that there is a witness
			sample = append(sample, p)
		}
	}
	wantNoObjections(t, sample, 1, 2, 3, 4, 8)
}

// TestVariantsRun checks on a sample that transformations keep the labels true.
func TestVariantsRun(t *testing.T) {
	cases := everyNth(15, mustLoad(t, "cases"))
	for _, name := range []string{"behind", "settings"} {
		variants := mustTransform(t, name, cases...)
		for _, v := range variants {
			v.Vetted = true
		}
		if err := Run(variants, 1, 3); err != nil {
			t.Fatal(err)
		}
		for _, v := range variants {
			for _, objection := range v.Objections {
				t.Errorf("%s: %s %s", name, v.Name, objection)
			}
		}
	}
}

func TestGeneratedRuns(t *testing.T) { wantNoObjections(t, Generate(0, 16), 2, 3, 4) }

func TestFaultsInExamples(t *testing.T) {
	programs, err := Inject("examples/ring") // the accuracy command does all of them
	if err != nil {
		t.Fatal(err)
	}
	wantNoObjections(t, programs, 4)
	wantAccuracy(t, programs)
}

// TestJudgeObjects gives the judge wrong labels and a wrong witness.
func TestJudgeObjects(t *testing.T) {
	program := func(name, body string) *Program {
		const frame = "package main\nimport \"github.com/mpivet/mpivet/runtime/mpi\"\nfunc main() { mpi.Main(func(c *mpi.Comm) error {\n"
		p := newProgram(name, randprog.Files{"main.go": []byte(frame + body + "\n}) }")})
		p.Vetted = true
		return p
	}
	accused := program("good/accused", "return c.Barrier()")
	accused.Findings = []Finding{{Line{"main.go", 4}, "deadlock", "with 2 ranks, rank 0 waits at main.go:4"}}
	wants := map[*Program]string{
		program("good/fails", "return c.Bcast(1, 0)"):                  "labelled correct",
		program("bad/succeeds", "return c.Barrier() // BUG: deadlock"): "labelled faulty",
		accused: "no run bears out",
	}
	if err := Run(slices.Collect(maps.Keys(wants)), 2); err != nil {
		t.Fatal(err)
	}
	for p, want := range wants {
		if len(p.Objections) != 1 || !strings.Contains(p.Objections[0], want) {
			t.Errorf("%s: got objections %q, want one with %q", p.Name, p.Objections, want)
		}
	}
}
