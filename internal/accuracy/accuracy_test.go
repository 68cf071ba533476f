package accuracy

import (
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/accuracy/randprog"
	"github.com/mpivet/mpivet/internal/testenv"
)

var generated = flag.Int("programs", 208, "how many programs to generate; 208 have every kind of fault")

// wantedRecall is the share of faults that the checks must find in generated programs and mutants.
const wantedRecall = 0.9

func TestMain(m *testing.M) {
	debug.SetGCPercent(300) // each collection walks the syntax of the standard library
	m.Run()
}

func testdata(elem ...string) string {
	return filepath.Join(testenv.Root(), "testdata", filepath.Join(elem...))
}

func mustLoad(t *testing.T, name string) []*Program {
	t.Helper()
	programs, err := Load(testdata(name))
	if err != nil {
		t.Fatal(err)
	}
	return programs
}

func vetAll(t *testing.T, programs []*Program) {
	t.Helper()
	if err := Vet(programs); err != nil {
		t.Fatal(err)
	}
}

func wantNothingUnfounded(t *testing.T, programs []*Program) {
	t.Helper()
	for _, p := range programs {
		for _, f := range p.Unfounded() {
			t.Errorf("finding on correct code: %s/%s", p.Name, f)
		}
	}
}

func wantAccuracy(t *testing.T, programs []*Program) {
	t.Helper()
	wantNothingUnfounded(t, programs)
	if all := count(programs, func(string) bool { return true }); float64(all.found) < wantedRecall*float64(all.faulty) {
		Details(t.Output(), programs)
		t.Errorf("found %d of %d faults", all.found, all.faulty)
	}
}

// A knownList holds the names in a known.txt.
type knownList map[string]bool

func readKnown(t *testing.T, folder string) knownList {
	t.Helper()
	list, err := os.ReadFile(testdata(folder, "known.txt"))
	if err != nil {
		t.Fatal(err)
	}
	known := knownList{}
	for line := range strings.Lines(string(list)) {
		name, _, _ := strings.Cut(line, " ")
		known[name] = true
	}
	return known
}

// unexpected reports whether the checks get a program wrong that is not on the list.
func (known knownList) unexpected(t *testing.T, name string, wrong bool) bool {
	t.Helper()
	if !wrong && known[name] {
		t.Logf("%s is right now: take it out of known.txt", name)
	}
	return wrong && !known[name]
}

// TestCorpus wants every fault found and nothing else, but for the programs in known.txt.
func TestCorpus(t *testing.T) {
	known, programs := readKnown(t, "corpus"), mustLoad(t, "corpus")
	vetAll(t, programs)
	for _, p := range programs {
		if known.unexpected(t, p.Name, p.Missed() || len(p.Unfounded()) > 0) {
			Details(t.Output(), []*Program{p})
			t.Fail()
		}
	}
}

func TestGenerated(t *testing.T) {
	programs := Generate(0, *generated)
	vetAll(t, programs)
	wantAccuracy(t, programs)
}

// TestLarge wants silence on a correct program whose calls go further down than replay follows a library's.
func TestLarge(t *testing.T) {
	const name = "good/large"
	programs := []*Program{newProgram(name, randprog.Large(1, moduleName+"/"+name, 10_000))}
	vetAll(t, programs)
	wantNothingUnfounded(t, programs)
}

func TestSeedDecidesProgram(t *testing.T) {
	if !reflect.DeepEqual(Generate(0, 20)[10:], Generate(10, 10)) {
		t.Error("the same seeds gave different programs")
	}
}

func TestReport(t *testing.T) {
	program := func(source string, findings ...Finding) *Program {
		p := newProgram("p", randprog.Files{"a.go": []byte(source)})
		p.Vetted, p.Findings = true, findings
		return p
	}
	at := func(line int, check string) Finding { return Finding{Line: Line{"a.go", line}, Check: check} }
	const faulty = "first\nsecond // BUG: request\n"
	var got strings.Builder
	Report(&got, []*Program{
		program(faulty, at(2, "request"), at(2, "deadlock")),
		program(faulty, at(2, "deadlock")),
		program(faulty, at(1, "request")),
		program(faulty),
		program("correct", at(1, "deadlock")),
		program("correct"),
	})
	const want = "| check | faulty | found | recall | by this check | reported twice | noise | false alarms in 2 | fail when run |\n" +
		"| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n" +
		"| `deadlock` | 0 | 0 | - | 0 | 0 | 0 | 1 | - |\n" +
		"| `request` | 4 | 2 | 50.0% | 1 | 1 | 1 | 0 | - |\n" +
		"| all | 4 | 2 | 50.0% | 1 | 1 | 1 | 1 | - |\n"
	if got.String() != want {
		t.Errorf("got:\n%swant:\n%s", &got, want)
	}
}
