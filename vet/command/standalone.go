package command

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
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

	inMainModule map[string]bool // has an entry for each named package
	otherModules []string        // those of the named packages that are not main modules
}

func standalone(opts *options, patterns []string) error {
	if i := slices.IndexFunc(patterns, func(p string) bool { return strings.HasPrefix(p, "-") }); i >= 0 {
		return fmt.Errorf("flag %s must come before the packages", patterns[i])
	}
	if opts.json && opts.sarif || opts.diff && (opts.json || opts.sarif) {
		return errors.New("choose one of -json, -sarif and -diff")
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	l := &linter{options: opts, patterns: patterns, dir: dir}
	if err := l.listNamed(); err != nil {
		return err
	}
	findings, complete, err := l.vet()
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

// listNamed finds out which packages the patterns name. It leaves
// the go command's complaints about them to go vet, which repeats them.
func (l *linter) listNamed() error {
	const format = "-f={{.ImportPath}} {{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}"
	out, err := l.goCommand("list", "-e", "-find", format).Output()
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		return err
	}
	l.inMainModule = map[string]bool{}
	for line := range strings.Lines(string(out)) {
		path, module, _ := strings.Cut(strings.TrimSpace(line), " ")
		l.inMainModule[path], l.inMainModule[path+"_test"] = module == "", module == ""
		if module != "" && !slices.Contains(l.otherModules, module) {
			l.otherModules = append(l.otherModules, module)
		}
	}
	return nil
}

// vet returns the findings. If complete is false, the go command has printed
// why it could not check some packages.
func (l *linter) vet() (findings []finding.Finding, complete bool, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, false, err
	}
	// With -unit.all, what is cached for a package never depends on whether it was named.
	cmd := l.goCommand(append([]string{
		"vet", "-vettool=" + self, "-json", "-unit.all",
		"-unit.own=" + strings.Join(l.otherModules, ","), "-deps=" + strconv.FormatBool(l.deps),
	}, l.checkFlags()...)...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	complete = err == nil
	if !complete && !errors.As(err, new(*exec.ExitError)) {
		return nil, false, err
	}
	if findings, err = finding.ReadVet(bytes.NewReader(out)); err != nil {
		return nil, false, err
	}
	findings = l.wanted(findings)
	for _, a := range l.checks {
		for i := range findings {
			if findings[i].Check == a.Name {
				findings[i].URL = a.URL
			}
		}
	}
	return findings, complete, nil
}

// wanted drops the findings in packages and files that the user did not ask about, and
// keeps fixes only for named packages of a main module, as go fix does.
func (l *linter) wanted(findings []finding.Finding) (kept []finding.Finding) {
	for _, f := range findings {
		fixable, named := l.inMainModule[f.Package]
		if !fixable {
			f.Fixes = nil
		}
		if (named || l.deps) && (l.tests || !strings.HasSuffix(f.Start.File, "_test.go")) {
			kept = append(kept, f)
		}
	}
	return kept
}

func (l *linter) goCommand(args ...string) *exec.Cmd {
	return exec.Command("go", slices.Concat(args, l.buildFlags(), l.patterns)...)
}

// applyFixes rewrites files and returns the findings that remain, at their new positions.
func (l *linter) applyFixes(findings []finding.Finding) (left []finding.Finding, complete bool, err error) {
	changes, left, err := fix.Plan(findings)
	if err != nil || len(changes) == 0 {
		return left, true, err
	}
	for _, c := range changes {
		if err := os.WriteFile(c.File, []byte(c.New), 0o666); err != nil {
			return nil, false, err
		}
		fmt.Fprintln(os.Stderr, "mpivet: fixed", report.ShortPath(l.dir, c.File))
	}
	return l.vet()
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
