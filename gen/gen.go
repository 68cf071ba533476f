// Package gen is the mpigen command: it writes the typed wrappers of structs
// marked //mpi:scope.
//
// It first reads each package's folder as text, to find the sources of scopes,
// its own earlier output, and the build configurations that the sources need.
// It then type-checks those packages with the earlier output blanked, so that
// missing or stale wrappers are no obstacle. Only if every scope is sound does
// it compare with the disk, or write to it.
package gen

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/mpivet/mpivet/internal/version"
)

const usage = `Usage: mpigen [flags] [packages]

mpigen writes typed wrappers for each struct marked //mpi:scope in the
packages, by default the one in the current folder. It usually runs from

	//go:generate go tool mpigen

Reference: https://github.com/mpivet/mpivet/blob/main/docs/generator.md

Flags:
`

type options struct {
	output   string
	tags     []string
	check    bool
	version  bool
	patterns []string
}

// flags returns the flags that set opts.
func (opts *options) flags(stderr io.Writer) *flag.FlagSet {
	flags := flag.NewFlagSet("mpigen", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {
		fmt.Fprint(stderr, usage)
		flags.PrintDefaults()
	}
	flags.StringVar(&opts.output, "output", opts.output, "write a package's wrappers to this `file` in its folder (default: SOURCE_mpi.go for each source)")
	flags.BoolVar(&opts.check, "check", false, "write nothing; print a diff and fail if any output is stale, missing or orphaned")
	flags.Func("tags", "comma-separated `list` of build tags to read the packages with", func(list string) error {
		opts.tags = strings.Fields(strings.ReplaceAll(list, ",", " "))
		return nil
	})
	flags.BoolVar(&opts.version, "version", false, "print the version")
	return flags
}

// Main runs mpigen in the current folder with the arguments that follow the
// command's name. It returns the exit code: 0 for success, 1 for a faulty scope
// or, with -check, output that is out of date, and 2 for a bad command line.
func Main(args []string, stdout, stderr io.Writer) int {
	var opts options
	flags := opts.flags(stderr)
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return 2
	case opts.version:
		fmt.Fprintln(stdout, "mpigen", version.String())
		return 0
	}
	opts.patterns = flags.Args()
	for _, pattern := range opts.patterns {
		if strings.HasPrefix(pattern, "-") {
			fmt.Fprintf(stderr, "mpigen: the flag %s must come before the packages\n", pattern)
			return 2
		}
	}
	if err := run(opts, stdout, stderr); err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	return 0
}

func run(opts options, stdout, stderr io.Writer) error {
	folders, err := findFolders(opts)
	if err != nil {
		return err
	}
	if len(folders) == 0 {
		fmt.Fprintln(stderr, "mpigen: warning: found no struct marked //mpi:scope")
		return nil
	}
	if err := load(folders, opts.tags, stderr); err != nil {
		return err
	}
	var (
		changes []change
		errs    []error
	)
	for _, f := range folders {
		c, err := f.plan()
		changes, errs = append(changes, c...), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if opts.check {
		return report(changes, stdout)
	}
	return apply(changes)
}

// short returns a path relative to the current folder, if it lies inside.
func short(path string) string {
	if wd, err := filepath.Abs("."); err == nil {
		if rel, err := filepath.Rel(wd, path); err == nil && filepath.IsLocal(rel) {
			return rel
		}
	}
	return path
}
