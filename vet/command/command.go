// Package command is the mpivet command: a vet tool, a standalone linter, and
// the manual and gopls installer that go with them.
package command

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers"
	"github.com/mpivet/mpivet/analyzers/coverage"
	"github.com/mpivet/mpivet/internal/version"
	"github.com/mpivet/mpivet/vet"
	"github.com/mpivet/mpivet/vet/internal/unit"
)

// The exit codes.
const (
	exitClean    = 0
	exitFindings = 1
	exitFailure  = 2
)

var (
	errFindings = errors.New("there are findings")
	errPrinted  = errors.New("failed, and the cause has been printed")
)

// Main runs the command with the process's arguments, and exits.
func Main() {
	analyzers.ReportInDependencies()
	os.Exit(run(vet.Analyzers(), coverage.Analyzer, os.Args[1:]))
}

func run(checks []*analysis.Analyzer, coverage *analysis.Analyzer, args []string) int {
	err := dispatch(newOptions(checks, coverage), args)
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	case errors.Is(err, errPrinted):
	case errors.As(err, new(unit.CompileError)):
		fmt.Fprintln(os.Stderr, err)
	default:
		fmt.Fprintln(os.Stderr, "mpivet:", err)
	}
	return exitFailure
}

func dispatch(opts *options, args []string) error {
	if err := opts.flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return opts.printUsage(os.Stdout)
	} else if err != nil {
		return fmt.Errorf("%w; run 'mpivet help' for the flags", err)
	}
	args = opts.flags.Args()
	var first string
	if len(args) > 0 {
		first = args[0]
	}
	switch {
	case opts.identify != "":
		return printIdentity(os.Stdout)
	case opts.listFlags:
		return opts.printVetFlags(os.Stdout)
	case opts.version || first == "version":
		return printVersion(os.Stdout)
	case first == "help" && len(args) == 1:
		return opts.printUsage(os.Stdout)
	case first == "explain" || first == "help":
		return explain(os.Stdout, opts.checks, args[1:])
	case first == "gopls":
		return installGopls(args[1:])
	case len(args) == 1 && strings.HasSuffix(first, ".cfg") && !isFolder(first):
		return unit.Run(first, opts.enabled(), opts.forUnit())
	}
	return standalone(opts, args)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func printVersion(w io.Writer) error {
	_, err := fmt.Fprintf(w, "mpivet %s %s %s/%s\n", version.String(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
