// Package accuracy measures how many faults the checks find and how many false alarms they raise.
//
// Programs come from a corpus on disk, from the generator in randprog, or from faults injected into
// the examples. Transform makes small ones more like real code, and there are whole applications and
// long chains of packages too. Vet runs the checks on them in this process. Run has the runtime, in strict mode,
// judge the labels and the deadlock witnesses: it links all programs into one binary and starts a job
// of real processes for each. Report adds up the results.
package accuracy

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/internal/accuracy/randprog"
	"github.com/mpivet/mpivet/internal/testenv"
)

// moduleName is the module from which programs import their sub-packages.
const moduleName = "cases"

// A Program is a labelled program or library, and what became of it.
type Program struct {
	Name     string         // bad/NAME or good/NAME
	Labelled randprog.Files // by path within the program
	Check    string         // the check that its fault belongs to; empty if it is correct

	files  randprog.Files // without the marks, which the checks must not see
	marks  map[Line]bool
	ranks  int // how many it takes for the fault to show
	args   []string
	env    []string
	unseen bool

	original *Program // of a mutant
	Alone    *Program // what a variant was made from

	Vetted   bool // false if it does not count: build constraints exclude it, or it is a mutant that was dropped
	Findings []Finding

	Ran        bool
	Failed     bool     // a run failed
	Witnesses  int      // the witnesses that were tried
	Reproduced int      // and those that a run bore out
	Objections []string // where the runs contradict the label or a witness
}

// A Line is a line of a file of a program.
type Line struct {
	File   string
	Number int
}

var (
	mark         = regexp.MustCompile(`\s*// BUG: (\w+).*`)
	runDirective = regexp.MustCompile(`^//corpus:run(?: -n (\d+))?(.*)`)
)

// newProgram reads the labels in files, which testdata/corpus/README.md describes.
func newProgram(name string, files randprog.Files) *Program {
	p := &Program{Name: name, Labelled: files, files: randprog.Files{}, marks: map[Line]bool{}, ranks: 4}
	for file, source := range files {
		lines := strings.Split(string(source), "\n")
		for i, line := range lines {
			if m := mark.FindStringSubmatch(line); m != nil {
				p.Check, p.marks[Line{file, i + 1}] = m[1], true
				lines[i] = strings.TrimSuffix(line, m[0])
			}
			if m := runDirective.FindStringSubmatch(line); m != nil {
				if n, err := strconv.Atoi(m[1]); err == nil {
					p.ranks = n
				}
				p.args = strings.Fields(m[2])
			}
			if variables, ok := strings.CutPrefix(line, "//corpus:env "); ok {
				p.env = strings.Fields(variables)
			}
			p.unseen = p.unseen || strings.TrimSpace(line) == "//corpus:unseen"
		}
		p.files[file] = []byte(strings.Join(lines, "\n"))
	}
	return p
}

func (p *Program) unlabelled() randprog.Files { return p.files }

// Load reads the programs in dir/bad and dir/good.
func Load(dir string) ([]*Program, error) {
	names, err := fs.Glob(os.DirFS(dir), "*/*")
	if err != nil {
		return nil, err
	}
	var programs []*Program
	for _, name := range names {
		files, err := readFiles(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		p := newProgram(name, files)
		if (p.Check != "") != (path.Dir(name) == "bad") {
			return nil, fmt.Errorf("%s: programs in bad/, and only those, have BUG marks", name)
		}
		programs = append(programs, p)
	}
	if len(programs) == 0 {
		return nil, fmt.Errorf("no programs in %s", dir)
	}
	return programs, nil
}

func readFiles(dir string) (randprog.Files, error) {
	files := randprog.Files{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	})
	return files, err
}

// Generate returns the programs of n seeds from first on. Those of even seeds are correct.
// The others take the checks in turn, and each check's kinds of fault in turn.
func Generate(first uint64, n int) []*Program {
	var checks []string
	kinds := map[string][]randprog.Fault{}
	for _, fault := range randprog.Faults() {
		if kinds[fault.Check] == nil {
			checks = append(checks, fault.Check)
		}
		kinds[fault.Check] = append(kinds[fault.Check], fault)
	}
	var programs []*Program
	for seed := first; seed < first+uint64(n); seed++ {
		name := fmt.Sprint("good/seed", seed)
		var fault *randprog.Fault
		if seed%2 == 1 {
			round, check := seed/2/uint64(len(checks)), checks[seed/2%uint64(len(checks))]
			fault = &kinds[check][round%uint64(len(kinds[check]))]
			name = fmt.Sprint("bad/", fault.Name, "_", seed)
		}
		programs = append(programs, newProgram(name, randprog.Program(seed, moduleName+"/"+name, fault)))
	}
	return programs
}

// Save writes the programs, with their labels, as a corpus in dir.
func Save(dir string, programs []*Program) error {
	for _, p := range programs {
		if err := p.Labelled.Write(filepath.Join(dir, p.Name)); err != nil {
			return err
		}
	}
	return nil
}

// writeModule makes dir a module that holds the files of each program.
func writeModule(dir string, programs []*Program, files func(*Program) randprog.Files) error {
	for _, p := range programs {
		if err := files(p).Write(filepath.Join(dir, p.Name)); err != nil {
			return err
		}
	}
	if err := testenv.InitModule(dir, moduleName); err != nil || !slices.ContainsFunc(programs, (*Program).usesGonum) {
		return err
	}
	return testenv.Require(dir, testenv.Gonum)
}

func (p *Program) usesGonum() bool {
	for _, source := range p.files {
		if bytes.Contains(source, []byte(`"gonum.org/`)) {
			return true
		}
	}
	return false
}
