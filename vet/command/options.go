package command

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"
	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/vet/internal/unit"
)

const usage = `mpivet finds mistakes in MPI programs.

Usage:

  mpivet [flags] [packages]     check packages (by default, the one in this folder)
  go vet -vettool=$(which mpivet) [flags] [packages]
  mpivet -coverage [packages]   list the MPI calls that the checks could not follow
  mpivet explain [check]        list the checks, or explain one
  mpivet gopls install          build mpivet-gopls, a gopls with the checks inside

The exit code is 0 with no findings, 1 with findings, and 2 if mpivet could not do its work.
`

// options are the parsed flags.
type options struct {
	flags   *flag.FlagSet
	checks  []*analysis.Analyzer
	counter *analysis.Analyzer // what -coverage runs
	chosen  map[string]bool    // the checks that a flag switches on or off

	json, sarif, excerpts bool
	fix, diff             bool
	tests                 bool
	deps, coverage        bool
	version               bool

	identify   string // go vet's handshake
	listFlags  bool
	standalone bool   // these two are what standalone mpivet tells itself, through go vet
	own        string // module paths, comma-separated
}

func newOptions(checks []*analysis.Analyzer, coverage *analysis.Analyzer) *options {
	fs := flag.NewFlagSet("mpivet", flag.ContinueOnError)
	fs.SetOutput(io.Discard)
	o := &options{flags: fs, checks: checks, counter: coverage, chosen: map[string]bool{}}
	fs.BoolVar(&o.json, "json", false, "print findings as JSON")
	fs.BoolVar(&o.sarif, "sarif", false, "print findings as SARIF 2.1.0")
	fs.BoolVar(&o.excerpts, "excerpts", isTerminal(), "show the source of each finding (the default on a terminal)")
	fs.BoolVar(&o.fix, "fix", false, "apply the suggested fixes, then report what is left")
	fs.BoolVar(&o.diff, "diff", false, "print the fixes as a unified diff and change nothing")
	fs.String("tags", "", "build tags, as a comma-separated `list`")
	fs.String("mod", "", "the go command's module `mode`: readonly, vendor or mod")
	fs.BoolVar(&o.tests, "test", true, "report findings in test files; -test=false leaves them out")
	fs.BoolVar(&o.deps, "deps", false, "report findings in dependencies too")
	fs.BoolVar(&o.coverage, "coverage", false, "list the MPI calls that were not fully checked, in place of findings")
	fs.BoolFunc("unit.coverage", "", func(value string) (err error) {
		o.coverage, err = strconv.ParseBool(value)
		return cmp.Or(err, coverage.Flags.Set("show", value))
	})
	fs.BoolVar(&o.version, "version", false, "print the version")
	fs.StringVar(&o.identify, "V", "", "")
	fs.BoolVar(&o.listFlags, "flags", false, "")
	fs.BoolVar(&o.standalone, "unit.standalone", false, "")
	fs.StringVar(&o.own, "unit.own", "", "")
	for _, a := range checks {
		fs.BoolFunc(a.Name, "", func(value string) (err error) {
			o.chosen[a.Name], err = strconv.ParseBool(value)
			return err
		})
		a.Flags.VisitAll(func(f *flag.Flag) { fs.Var(f.Value, a.Name+"."+f.Name, f.Usage) })
	}
	return o
}

func isTerminal() bool { return term.IsTerminal(int(os.Stdout.Fd())) }

func (o *options) forUnit() unit.Options {
	return unit.Options{Fix: o.fix, Diff: o.diff, Standalone: o.standalone, Own: strings.Split(o.own, ","), OwnAll: o.deps}
}

// enabled follows go vet: if any check is switched on, only those run; otherwise all but those switched off.
func (o *options) enabled() []*analysis.Analyzer {
	if o.coverage {
		return []*analysis.Analyzer{o.counter}
	}
	only := slices.ContainsFunc(o.checks, func(a *analysis.Analyzer) bool { return o.chosen[a.Name] })
	return slices.DeleteFunc(slices.Clone(o.checks), func(a *analysis.Analyzer) bool {
		on, chosen := o.chosen[a.Name]
		return !on && (chosen || only)
	})
}

// forChecks reports whether a flag is a check's switch or one of its own flags.
func (o *options) forChecks(f *flag.Flag) bool {
	check, _, _ := strings.Cut(f.Name, ".")
	return slices.ContainsFunc(o.checks, func(a *analysis.Analyzer) bool { return a.Name == check })
}

// checkFlags spells out again the flags that the user gave for the checks.
func (o *options) checkFlags() (args []string) {
	o.flags.Visit(func(f *flag.Flag) {
		if on, ok := o.chosen[f.Name]; ok {
			args = append(args, fmt.Sprintf("-%s=%t", f.Name, on))
		} else if o.forChecks(f) {
			args = append(args, fmt.Sprintf("-%s=%s", f.Name, f.Value))
		}
	})
	return args
}

func (o *options) buildFlags() (args []string) {
	o.flags.Visit(func(f *flag.Flag) {
		if f.Name == "tags" || f.Name == "mod" {
			args = append(args, fmt.Sprintf("-%s=%s", f.Name, f.Value))
		}
	})
	return args
}

func (o *options) printUsage(w io.Writer) error {
	fmt.Fprintf(w, "%s\nFlags:\n\n", usage)
	o.flags.VisitAll(func(f *flag.Flag) {
		if operand, text := flag.UnquoteUsage(f); text != "" {
			fmt.Fprintf(w, "  %-20s  %s\n", strings.TrimSpace("-"+f.Name+" "+operand), text)
		}
	})
	fmt.Fprint(w, "\nChecks (-NAME=false skips one; -NAME runs only those named):\n\n")
	return listChecks(w, o.checks)
}
