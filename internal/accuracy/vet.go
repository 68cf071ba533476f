package accuracy

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/mpivet/mpivet/analyzers"
	"github.com/mpivet/mpivet/vet"
)

// A Finding is what a check reported.
type Finding struct {
	Line
	Check, Message string
}

func (f Finding) String() string {
	return fmt.Sprintf("%s:%d: %s (%s)", f.File, f.Number, f.Message, f.Check)
}

// batchSize bounds the programs that are in memory at once.
const batchSize = 400

// Vet runs all checks on the programs and records their findings. With variants, it vets what they were made from.
func Vet(programs []*Program) error {
	var alone []*Program
	for _, p := range programs {
		if p.Alone != nil && !p.Alone.Vetted {
			alone = append(alone, p.Alone)
		}
	}
	if alone != nil {
		if err := Vet(alone); err != nil {
			return err
		}
	}
	for batch := range slices.Chunk(programs, batchSize) {
		if err := inTempDir(func(dir string) error { return vetBatch(dir, batch) }); err != nil {
			return err
		}
	}
	for _, p := range programs {
		if p.original != nil && p.original.Findings != nil {
			p.drop() // the original's false alarm would pass for a success
		}
	}
	return nil
}

func (p *Program) drop() { p.Vetted, p.Findings = false, nil }

func inTempDir(f func(dir string) error) error {
	dir, err := os.MkdirTemp("", "accuracy")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	return f(resolved)
}

func vetBatch(dir string, programs []*Program) error {
	pkgs, err := load(dir, programs, (*Program).unlabelled)
	if err != nil {
		return err
	}
	analyzers.ReportInDependencies()
	graph, err := checker.Analyze(vet.Analyzers(), asVetSees(pkgs), nil)
	if err != nil {
		return err
	}
	for _, pkg := range pkgs {
		if p, _ := locate(programs, dir, pkg.Dir+"/"); p != nil {
			p.Vetted = true
		}
	}
	for action := range graph.All() {
		if action.Err != nil {
			return fmt.Errorf("%s: %w", action, action.Err)
		}
	}
	for _, action := range graph.Roots {
		for _, d := range action.Diagnostics {
			position := action.Package.Fset.Position(d.Pos)
			// A mutant shares its unchanged packages with the original, and a finding may lie in one.
			p, _ := locate(programs, dir, action.Package.Dir+"/")
			holder, file := locate(programs, dir, position.Filename)
			if p == nil || holder == nil {
				return fmt.Errorf("%s reports outside the programs, at %s: %s", action, position, d.Message)
			}
			if p.original != nil && strings.HasPrefix(d.Message, "unused //mpivet:ignore") {
				continue // any other finding in a mutant counts as its fault
			}
			p.Findings = append(p.Findings, Finding{Line{file, position.Line}, action.Analyzer.Name, d.Message})
		}
	}
	for _, p := range programs {
		slices.SortFunc(p.Findings, func(a, b Finding) int { return cmp.Compare(a.String(), b.String()) })
		p.Findings = slices.Compact(p.Findings)
	}
	return nil
}

// asVetSees leaves out each package that is also there with its tests, since go vet checks only that form.
func asVetSees(pkgs []*packages.Package) []*packages.Package {
	tested := map[string]bool{}
	for _, pkg := range pkgs {
		tested[pkg.PkgPath] = tested[pkg.PkgPath] || pkg.ID != pkg.PkgPath
	}
	return slices.DeleteFunc(slices.Clone(pkgs), func(pkg *packages.Package) bool { return tested[pkg.ID] })
}

// locate returns the innermost program that a file in the module at dir belongs to, and the file's path within it.
func locate(programs []*Program, dir, file string) (owner *Program, within string) {
	file = strings.TrimPrefix(filepath.ToSlash(file), filepath.ToSlash(dir)+"/")
	for _, p := range programs {
		if rest, ok := strings.CutPrefix(file, p.Name); ok && strings.HasPrefix(rest, "/") && (owner == nil || len(p.Name) > len(owner.Name)) {
			owner, within = p, rest[1:]
		}
	}
	return owner, within
}
