package command

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/mpivet/mpivet/vet/internal/finding"
	"github.com/mpivet/mpivet/vet/internal/fix"
	"github.com/mpivet/mpivet/vet/internal/report"
)

// A linter is the standalone command. It has go vet run this same program on each
// package, and so shares the go command's cache and its view of patterns, build tags,
// tests, workspaces and vendoring.
type linter struct {
	*options
	patterns []string
	dir      string
	named    []listedPackage
}

func standalone(opts *options, patterns []string) error {
	if i := slices.IndexFunc(patterns, func(p string) bool { return strings.HasPrefix(p, "-") }); i >= 0 {
		return fmt.Errorf("flag %s must come before the packages", patterns[i])
	}
	if opts.json && opts.sarif || opts.diff && (opts.json || opts.sarif) {
		return errors.New("choose one of -json, -sarif and -diff")
	}
	if opts.coverage && (opts.json || opts.sarif || opts.fix || opts.diff) {
		return errors.New("-coverage prints a plain list, so it can't go with -json, -sarif, -fix or -diff")
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	l := &linter{options: opts, patterns: patterns, dir: dir}
	if err := l.listNamed(); err != nil {
		return err
	}
	if opts.coverage {
		return l.printCoverage()
	}
	findings, complete, err := l.findings()
	if err == nil && opts.fix && !opts.diff && complete {
		findings, complete, err = l.applyFixes(findings)
	}
	if err != nil {
		return err
	}
	if err := l.print(findings, complete); err != nil {
		return err
	}
	if !complete {
		return errPrinted
	}
	if len(findings) > 0 {
		return errFindings
	}
	return nil
}

// findings returns those in the packages and files that the user asked about. It keeps
// fixes only for named packages of a main module, as go fix does.
func (l *linter) findings() (kept []finding.Finding, complete bool, err error) {
	builds, complete, err := l.vet()
	if err != nil {
		return nil, false, err
	}
	fixable := map[string]bool{} // has an entry for each named package
	for _, p := range l.named {
		for _, b := range p.builds() {
			fixable[b.Package] = p.Module == nil || p.Module.Main
		}
	}
	urls := map[string]string{}
	for _, a := range l.checks {
		urls[a.Name] = a.URL
	}
	// Several importers may show one mistake in a package, each in its own words. The first speaks for all.
	type mistake struct {
		at    finding.Position
		check string
	}
	speaker := map[mistake]finding.Build{}
	byName := func(a, b finding.Build) int { return strings.Compare(a.String(), b.String()) }
	for _, build := range slices.SortedFunc(maps.Keys(builds), byName) {
		mayFix, named := fixable[build.Package]
		if !named && !l.deps || superseded(build, builds) {
			continue
		}
		for _, f := range builds[build] {
			m := mistake{f.Start, f.Check}
			if speaker[m] = cmp.Or(speaker[m], build); speaker[m] != build {
				continue
			}
			if f.URL = urls[f.Check]; !mayFix {
				f.Fixes = nil
			}
			if l.wantsFile(f.Start.File) {
				kept = append(kept, f)
			}
		}
	}
	return finding.Sorted(kept), complete, nil
}

// superseded reports whether another build speaks for the package. Each
// would report the same mistakes, and not always in the same words.
func superseded(b finding.Build, builds map[finding.Build][]finding.Finding) bool {
	for _, better := range []finding.Variant{finding.WithTests, finding.Plain} {
		if _, ok := builds[finding.Build{Package: b.Package, Variant: better}]; ok {
			return better != b.Variant
		}
	}
	return false
}

func (l *linter) wantsFile(file string) bool { return l.tests || !strings.HasSuffix(file, "_test.go") }

// applyFixes rewrites files and returns the findings that remain, at their new positions.
func (l *linter) applyFixes(findings []finding.Finding) (left []finding.Finding, complete bool, err error) {
	changes, left, err := fix.Plan(findings)
	if err != nil || len(changes) == 0 {
		return left, true, err
	}
	for _, c := range changes {
		if err := c.Write(); err != nil {
			return nil, false, err
		}
		fmt.Fprintln(os.Stderr, "mpivet: fixed", report.ShortPath(l.dir, c.File))
	}
	return l.findings()
}

func (l *linter) print(findings []finding.Finding, complete bool) error {
	switch {
	case l.diff:
		return l.printDiff(findings)
	case l.json:
		return report.JSON(os.Stdout, findings)
	case l.sarif:
		return report.SARIF(os.Stdout, l.dir, l.enabled(), findings, complete)
	case l.excerpts:
		width, _, _ := term.GetSize(int(os.Stdout.Fd()))
		color := isTerminal() && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		return report.Excerpts(os.Stdout, report.Terminal{Dir: l.dir, Width: cmp.Or(width, 100), Color: color}, findings)
	}
	return report.Plain(os.Stdout, l.dir, findings)
}

// printDiff keeps standard output a patch, so findings with no fix go to standard error.
func (l *linter) printDiff(findings []finding.Finding) error {
	changes, left, err := fix.Plan(findings)
	if err != nil {
		return err
	}
	for _, c := range changes {
		if _, err := fmt.Print(c.Diff(report.ShortPath(l.dir, c.File))); err != nil {
			return err
		}
	}
	return report.Plain(os.Stderr, l.dir, left)
}
