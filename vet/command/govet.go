package command

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/mpivet/mpivet/vet/internal/finding"
	"github.com/mpivet/mpivet/vet/internal/report"
	"github.com/mpivet/mpivet/vet/internal/unit"
)

// These flags undo what GOFLAGS may hold for the sake of other commands. With -trimpath,
// go vet's cache would answer for one copy of a tree with the files of another.
var (
	listFlags = []string{"-n=false", "-f=", "-m=false", "-u=false", "-versions=false", "-retracted=false", "-deps=false", "-test=false", "-export=false", "-compiled=false"}
	vetFlags  = []string{"-n=false", "-fix=false", "-diff=false", "-c=-1", "-trimpath=false"}
)

// A listedPackage is what go list says of a named package.
type listedPackage struct {
	ImportPath, Dir                              string
	Standard                                     bool
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles []string
	Module                                       *struct {
		Path string
		Main bool
	}
}

const listedFields = "ImportPath,Dir,Standard,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,Module"

// builds returns those that go vet makes of a package that is named.
func (p listedPackage) builds() (builds []finding.Build) {
	if len(p.TestGoFiles) > 0 {
		builds = append(builds, finding.Build{Package: p.ImportPath, Variant: finding.WithTests})
	} else if len(p.GoFiles)+len(p.CgoFiles) > 0 {
		builds = append(builds, finding.Build{Package: p.ImportPath})
	}
	if len(p.XTestGoFiles) > 0 {
		builds = append(builds, finding.Build{Package: p.ImportPath + "_test", Variant: finding.WithTests})
	}
	return builds
}

func (l *linter) goCommand(args ...string) *exec.Cmd {
	return exec.Command("go", slices.Concat(args, l.buildFlags(), l.patterns)...)
}

// listNamed finds out which packages the patterns name. It leaves
// the go command's complaints about them to go vet, which repeats them.
func (l *linter) listNamed() error {
	out, err := l.goCommand(append([]string{"list", "-e", "-find", "-json=" + listedFields}, listFlags...)...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Stderr.Write(exit.Stderr)
		return errPrinted
	} else if err != nil {
		return err
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return fmt.Errorf("reading the output of go list: %w", err)
		}
		l.named = append(l.named, p)
	}
	return nil
}

// vet returns the findings in each build that was checked, named or not.
// If complete is false, the reason why some were not has been printed.
func (l *linter) vet() (builds map[finding.Build][]finding.Finding, complete bool, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, false, err
	}
	var otherModules []string
	for _, p := range l.named {
		if p.Module != nil && !p.Module.Main && !slices.Contains(otherModules, p.Module.Path) {
			otherModules = append(otherModules, p.Module.Path)
		}
	}
	// With -unit.standalone, what is cached for a package never depends on whether it was named.
	cmd := l.goCommand(slices.Concat([]string{
		"vet", "-vettool=" + self, "-json", standaloneFlag, "-unit.own=" + strings.Join(otherModules, ","),
		fmt.Sprint("-deps=", l.deps), fmt.Sprint("-unit.coverage=", l.coverage),
	}, vetFlags, l.checkFlags())...)
	cmd.Stderr = os.Stderr
	out, failure := cmd.Output()
	if failure != nil && !errors.As(failure, new(*exec.ExitError)) {
		return nil, false, failure
	}
	if builds, err = finding.ReadVet(bytes.NewReader(out)); err != nil {
		return nil, false, err
	}
	missed := l.missed(builds)
	if failure == nil && len(missed) > 0 {
		fmt.Fprintf(os.Stderr, "mpivet: go vet did not check %s, and gave no reason; look at GOFLAGS\n", strings.Join(missed, ", "))
	} else if len(missed) > 0 {
		err = report.Plain(os.Stderr, l.dir, l.likelyCauses(missed))
	}
	return builds, failure == nil && len(missed) == 0, err
}

// missed returns the named packages for which there is no proof that they were checked.
func (l *linter) missed(checked map[finding.Build][]finding.Finding) (paths []string) {
	for _, p := range l.named {
		if !p.Standard && slices.ContainsFunc(p.builds(), func(b finding.Build) bool { _, ok := checked[b]; return !ok }) {
			paths = append(paths, p.ImportPath)
		}
	}
	return paths
}

// likelyCauses loads for itself the packages that go vet missed, because
// go vet never starts a tool on one that another imports and that doesn't compile.
func (l *linter) likelyCauses(missed []string) (causes []finding.Finding) {
	if missed[0] == "command-line-arguments" {
		missed = l.patterns
	}
	// The compiler's errors have been printed, so a failure here loses only a hint.
	loaded, _ := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Tests: true, BuildFlags: append(l.buildFlags(), "-trimpath=false")}, missed...)
	for _, p := range loaded {
		// A package that only imports a broken one has types with holes, which would mislead the checks.
		if len(p.TypeErrors) > 0 {
			causes = append(causes, unit.LikelyCauses(p, l.enabled())...)
		}
	}
	return finding.Sorted(causes)
}
