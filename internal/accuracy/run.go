package accuracy

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mpivet/mpivet/internal/accuracy/randprog"
	"github.com/mpivet/mpivet/internal/testenv"
)

const (
	programVariable = "ACCURACY_PROGRAM" // tells the shared binary which program to be
	jobTimeout      = time.Minute

	strict  = "MPIVET_STRICT=1"
	lenient = "MPIVET_STRICT=0"
)

// Run runs the vetted programs that have a main function. A correct one must succeed on each of the
// sizes, in strict mode and out of it. In strict mode a faulty one must fail, and every witness must come true.
// Libraries are judged by their tests, if they have any.
func Run(programs []*Program, sizes ...int) error {
	if err := runTests(those(programs, (*Program).hasTests)); err != nil {
		return err
	}
	programs = those(programs, func(p *Program) bool { return p.files["main.go"] != nil })
	return inTempDir(func(dir string) error {
		if err := link(dir, programs); err != nil {
			return err
		}
		var group errgroup.Group
		group.SetLimit(2 * runtime.NumCPU()) // a deadlocked job is idle until the runtime notices
		for _, p := range programs {
			group.Go(func() error { return p.judge(dir, sizes) })
		}
		return group.Wait()
	})
}

// those returns the vetted programs that meet a condition.
func those(programs []*Program, condition func(*Program) bool) []*Program {
	return slices.DeleteFunc(slices.Clone(programs), func(p *Program) bool { return !p.Vetted || !condition(p) })
}

func (p *Program) hasTests() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(p.files)), func(name string) bool { return strings.HasSuffix(name, "_test.go") })
}

// runTests has the tests of libraries judge their labels.
func runTests(programs []*Program) error {
	return inTempDir(func(dir string) error {
		if err := writeModule(dir, programs, (*Program).unlabelled); err != nil {
			return err
		}
		for _, p := range programs {
			test := exec.Command("go", "test", "-vet=off", "-ldflags=-w", "-timeout", jobTimeout.String(), "./"+p.Name+"/...")
			test.Dir, test.Env = dir, append(os.Environ(), p.env...)
			output, err := test.CombinedOutput()
			p.Ran, p.Failed = true, err != nil
			if p.Failed != (p.Check != "") && !p.unseen {
				p.object("has tests that contradict its label:\n%s", output)
			}
		}
		return nil
	})
}

// link builds mpigo, and one binary with all the programs in it.
func link(dir string, programs []*Program) error {
	if err := writeModule(dir, programs, asLibrary); err != nil {
		return err
	}
	var imports, entries strings.Builder
	for i, p := range programs {
		fmt.Fprintf(&imports, "import p%d %q\n", i, moduleName+"/"+p.Name)
		fmt.Fprintf(&entries, "%q: p%d.Main,\n", p.Name, i)
	}
	main := fmt.Appendf(nil, "package main\nimport \"os\"\n%sfunc main() { map[string]func(){\n%s}[os.Getenv(%q)]() }\n",
		&imports, &entries, programVariable)
	if err := (randprog.Files{"all/main.go": main}).Write(dir); err != nil {
		return err
	}
	build := exec.Command("go", "build", "-ldflags=-w", "-o", "bin/", "./all", testenv.ModulePath+"/cmd/mpigo")
	build.Dir = dir
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the programs: %w\n%s", err, out)
	}
	return nil
}

// entryPoint exports a program's main function, and gives the program flags of its own.
const entryPoint = `package program

import (
	stdflag "flag"
	"os"
)

type privateFlags struct{ *stdflag.FlagSet }

func (f privateFlags) Parse() { f.FlagSet.Parse(os.Args[1:]) }

var flag = privateFlags{stdflag.NewFlagSet("program", stdflag.ExitOnError)}

func Main() { main() }
`

// asLibrary turns the main package into one that can be imported, with every line where it was.
func asLibrary(p *Program) randprog.Files {
	files := randprog.Files{"entry_point.go": []byte(entryPoint)}
	for name, source := range p.files {
		if path.Dir(name) == "." {
			source = bytes.Replace(source, []byte("package main\n"), []byte("package program\n"), 1)
			source = bytes.Replace(source, []byte("\t\"flag\"\n"), []byte("\n"), 1)
		}
		files[name] = source
	}
	return files
}

var (
	witness    = regexp.MustCompile(`^with (\d+) ranks`)
	sourceLine = regexp.MustCompile(`\w+\.go:\d+\b`)
)

func (p *Program) judge(dir string, sizes []int) error {
	p.Ran = true
	modes := []string{strict, lenient}
	if p.Check != "" {
		sizes, modes = []int{p.ranks}, modes[:1]
	}
	for _, n := range sizes {
		for _, mode := range modes {
			output, failed, err := p.job(dir, n, mode, p.args)
			if err != nil {
				return err
			}
			p.Failed = failed
			if failed && p.Check == "" {
				p.object("is labelled correct but fails on %d ranks with %s:\n%s", n, mode, output)
				return nil
			}
		}
	}
	if p.Check != "" && !p.Failed && !p.unseen {
		if p.original != nil {
			p.drop() // the edit is harmless, at least on this input
			return nil
		}
		p.object("is labelled faulty but succeeds on %d ranks", p.ranks)
	}
	for _, finding := range p.Findings {
		// A fault that is a race need not show in any one run.
		if m := witness.FindStringSubmatch(finding.Message); m != nil && !p.unseen {
			n, _ := strconv.Atoi(m[1]) // the pattern admits only digits
			if err := p.reproduce(dir, n, finding); err != nil {
				return err
			}
		}
	}
	return nil
}

// reproduce looks for a run on n ranks, with or without the program's arguments, that fails as a witness says:
// the runtime's report must name one of the lines that the witness names.
func (p *Program) reproduce(dir string, n int, finding Finding) error {
	p.Witnesses++
	lines := append(sourceLine.FindAllString(finding.Message, -1), fmt.Sprint(path.Base(finding.File), ":", finding.Number))
	var outputs string
	for _, args := range slices.CompactFunc([][]string{p.args, nil}, slices.Equal) {
		output, failed, err := p.job(dir, n, strict, args)
		if err != nil {
			return err
		}
		named := sourceLine.FindAllString(output, -1)
		if failed && slices.ContainsFunc(lines, func(line string) bool { return slices.Contains(named, line) }) {
			p.Reproduced++
			return nil
		}
		outputs += output
	}
	p.object("has a witness that no run bears out: %s\n%s", finding, outputs)
	return nil
}

func (p *Program) object(format string, args ...any) {
	p.Objections = append(p.Objections, fmt.Sprintf(format, args...))
}

// job runs the program on n ranks and returns its standard error. A hang is an objection.
func (p *Program) job(dir string, n int, mode string, args []string) (output string, failed bool, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), jobTimeout)
	defer cancel()
	args = append([]string{"-n", strconv.Itoa(n), filepath.Join(dir, "bin", "all")}, args...)
	cmd := exec.CommandContext(ctx, filepath.Join(dir, "bin", "mpigo"), args...)
	cmd.Dir = filepath.Join(dir, p.Name)
	cmd.Env = slices.Concat(os.Environ(), p.env, []string{mode, programVariable + "=" + p.Name})
	if p.Check != "" {
		cmd.Env = append(cmd.Env, "MPIVET_DEADLOCK_DELAY=300ms") // hundreds of these jobs deadlock
	}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		return "", false, err
	}
	failed = cmd.Wait() != nil
	if ctx.Err() != nil {
		p.object("hangs on %d ranks:\n%s", n, &stderr)
	}
	return stderr.String(), failed, nil
}
