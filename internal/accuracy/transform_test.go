package accuracy

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/accuracy/randprog"
)

func mustTransform(t *testing.T, name string, programs ...*Program) []*Program {
	t.Helper()
	variants, err := Transform(programs, Transformations[name])
	if err != nil {
		t.Fatal(err)
	}
	return variants
}

func everyNth(n int, programs []*Program) (sample []*Program) {
	for i := 0; i < len(programs); i += n {
		sample = append(sample, programs[i])
	}
	return sample
}

// TestCases vets the cases alone and transformed.
func TestCases(t *testing.T) {
	cases := mustLoad(t, "cases")
	for name, programs := range map[string][]*Program{
		"cases":    cases,
		"behind":   mustTransform(t, "behind", everyNth(5, cases)...), // these are costly
		"library":  mustTransform(t, "library", cases...),
		"settings": mustTransform(t, "settings", cases...),
	} {
		if err := Vet(slices.DeleteFunc(slices.Clone(programs), func(p *Program) bool { return p.Vetted })); err != nil {
			t.Fatal(err)
		}
		all := count(programs, func(string) bool { return true })
		if !wantFloor(t, name, all.faulty, figures{all.found, all.alarms}) {
			Details(t.Output(), programs)
		}
	}
}

func TestTransformations(t *testing.T) {
	const head = "package main\nimport \"flag\"\nimport \"github.com/mpivet/mpivet/runtime/mpi\"\n"
	const literal = "func main() {\nflag.Parse()\nmpi.Main(func(c *mpi.Comm) error {\nreturn c.Barrier() // BUG: collective\n})\n}\n"
	const named = "func main() { flag.Parse(); mpi.Main(run) }\nfunc run(c *mpi.Comm) error { return nil }\n"
	const withInit = "func main() {\nflag.Parse()\nenv, err := mpi.Init()\nif err != nil { panic(err) }\ndefer env.Finalize()\nenv.World().Barrier()\n}\n"
	type test struct{ source, want string } // a part of the variant, or nothing if there is none
	for name, tests := range map[string][]test{
		"behind": {
			{literal, "Prepare(c); err != nil { return err };\nreturn c.Barrier() // BUG: collective\n"},
			{named, "Prepare(world); err != nil { return err }; return run(world) })"},
			{withInit, "Prepare(env.World())"},
		},
		"library": {
			{literal, "func Run(c *mpi.Comm) error {\nreturn c.Barrier() // BUG: collective\n}\n"},
			{named, "\n\nfunc Run(c *mpi.Comm) error { return nil }"},
			{withInit, "\n\neveryone.Barrier()"},
			{strings.Replace(named, "\n", " // BUG: lifecycle\n", 1), ""},
		},
		"settings": {
			{named + "const n = 4\nvar x, y = n, 1.0 / n", "x, y = tuning.N, 1.0 / float64(tuning.N)"},
			{named + "const n = 4\nconst m = n + 1\nvar x = 2 * m", "x = 2 * (tuning.N + 1)"},
			{named + "var x, y = make([]int, 8), make([]int, 3, 8)\nvar z [3]int", "make([]int, tuning.Size8), make([]int, 3, tuning.Size8)"},
			{named + "const n = 5\nvar x float64 = n / 2", ""},
			{named + "const n = 4\nconst m = n + 1\nvar x, y = n, [m]int{}", ""},
			{named + "const n = 4\nfunc f(i int) { switch i { case n: f(n) } }", ""},
			{named + "const n = iota\nvar x = n", ""},
		},
	} {
		var programs []*Program
		for i, test := range tests {
			programs = append(programs, newProgram(fmt.Sprint("any/p", i), randprog.Files{"main.go": []byte(head + test.source)}))
		}
		got := map[*Program]string{}
		for _, v := range mustTransform(t, name, programs...) {
			got[v.Alone] = string(v.Labelled["main.go"]) + string(v.Labelled["job.go"])
		}
		for i, test := range tests {
			if got := got[programs[i]]; !strings.Contains(got, test.want) || test.want == "" && got != "" {
				t.Errorf("%s of\n%s\ngave\n%s\nwant %q", name, test.source, got, test.want)
			}
		}
	}
}
