package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/internal/wire"
)

// A fact holds a package and all that it depends on, since go vet
// hands facts to direct importers only.
type fact struct{ Packages []stored }

func (*fact) AFact() {}

func (f *fact) String() string { return fmt.Sprintf("code of %d packages", len(f.Packages)) }

func (f *fact) MarshalBinary() ([]byte, error) { return wire.Write(f.describe), nil }

func (f *fact) UnmarshalBinary(data []byte) error {
	*f = fact{}
	return wire.Read(bytes.Clone(data), f.describe)
}

func (f *fact) describe(c *wire.Coder) {
	wire.Slice(c, &f.Packages, func(c *wire.Coder, s *stored) {
		wire.String(c, &s.Path)
		wire.Int(c, &s.Distance)
		wire.Bytes(c, &s.Code)
		wire.Bools(c, &s.Communicates)
		wire.Slice(c, &s.Reported, wire.Int)
		wire.Slice(c, &s.Ignores, func(c *wire.Coder, i *ignore) {
			wire.String(c, &i.Check)
			wire.String(c, &i.File)
			wire.Int(c, &i.From)
			wire.Int(c, &i.To)
		})
	})
}

type stored struct {
	Path     string
	Distance int // in imports
	code.Encoded
	Ignores  []ignore
	Reported []uint64 // the keys of its findings
}

// Bounds on the code of dependencies in a fact, so that a long chain of packages
// costs no more for each than a short one. The nearest are kept.
const (
	maxFactBytes       = 1 << 20
	maxHelperFactBytes = 256 << 10 // of a package that does not use the runtime
)

// dependencies returns the packages in the facts of the imports, nearest first,
// and whether the package depends on the runtime.
func dependencies(pass *analysis.Pass) (deps []stored, communicates bool) {
	byPath := map[string]stored{}
	for _, imported := range pass.Pkg.Imports() {
		var f fact
		found := pass.ImportPackageFact(imported, &f)
		communicates = communicates || calls.InRuntime(imported.Path()) || found && f.Packages[0].Communicates
		for _, dep := range f.Packages {
			dep.Distance++
			if old, ok := byPath[dep.Path]; !ok || dep.Distance < old.Distance {
				byPath[dep.Path] = dep
			}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b stored) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Path, b.Path))
	}), communicates
}

func export(pass *analysis.Pass, own stored, deps []stored) {
	room := maxHelperFactBytes
	if own.Communicates {
		room = maxFactBytes
	}
	f := &fact{[]stored{own}}
	for _, dep := range deps {
		if room -= len(dep.Code); room < 0 {
			dep.Code = nil
		}
		if dep.Code != nil || dep.Communicates {
			f.Packages = append(f.Packages, dep)
		}
	}
	pass.ExportPackageFact(f)
}
