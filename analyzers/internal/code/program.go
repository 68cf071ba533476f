package code

import (
	"fmt"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/ident"
)

// A Program is a package together with the packages that it can call into.
// It decodes each of those, and each of their functions, when it is first needed.
type Program struct {
	encoded  map[string]Encoded
	packages map[string]*Package
	funcs    map[string]*Func
	packed   map[string][]byte // the functions of those packages, until they are needed
	mutable  map[string]bool
}

// Encoded is a package as facts carry it.
type Encoded struct {
	Code         []byte // nil if it lies beyond what facts carry
	Communicates bool   // it depends on the runtime
}

// NewProgram returns a program over encoded packages, by import path.
func NewProgram(encoded map[string]Encoded) *Program {
	return &Program{encoded, map[string]*Package{}, map[string]*Func{}, map[string][]byte{}, map[string]bool{}}
}

// Add makes the functions of pkg callable.
func (p *Program) Add(pkg *Package) {
	p.packages[pkg.Path] = pkg
	for _, fn := range pkg.Funcs {
		p.link(fn, pkg)
	}
	for _, name := range pkg.Mutable {
		p.mutable[name] = true
	}
}

func (p *Program) link(fn *Func, pkg *Package) {
	fn.Pkg, fn.ID = pkg, ident.Text(fn.Name)
	p.funcs[fn.Name] = fn
}

// Package returns the code of a package, or nil. An imported one has no Funcs: ask for them by name.
func (p *Program) Package(path string) *Package {
	if pkg := p.packages[path]; pkg != nil || !p.HasCode(path) {
		return pkg
	}
	pkg, funcs, err := decode(p.encoded[path].Code)
	mustDecode(path, err)
	for _, f := range funcs {
		p.packed[f.name] = f.data
	}
	p.Add(pkg)
	return pkg
}

// mustDecode panics, since drivers hand back only what this very binary encoded.
func mustDecode(name string, err error) {
	if err != nil {
		panic(fmt.Sprintf("decoding the facts of %s: %v", name, err))
	}
}

// Communicates reports whether the imported package depends on the runtime.
func (p *Program) Communicates(path string) bool { return p.encoded[path].Communicates }

// HasCode reports whether facts carry the code of the imported package.
func (p *Program) HasCode(path string) bool { return p.encoded[path].Code != nil }

// Func returns the function with a qualified name, or nil.
func (p *Program) Func(name string) *Func {
	if fn := p.funcs[name]; fn != nil {
		return fn
	}
	path, _ := SplitName(name)
	pkg := p.Package(path)
	data, ok := p.packed[name]
	if !ok {
		return nil
	}
	fn, err := packedFunc{name, data}.decode()
	mustDecode(name, err)
	p.link(fn, pkg)
	return fn
}

// Mutable reports whether the name is in the Mutable list of a decoded package.
func (p *Program) Mutable(name string) bool { return p.mutable[name] }

// Qualify joins an import path and a name. Dots in the path's last element are
// escaped, as the linker does, so that SplitName can tell the two apart.
func Qualify(path, name string) string {
	last := strings.LastIndex(path, "/") + 1
	return path[:last] + strings.ReplaceAll(path[last:], ".", "%2e") + "." + name
}

// SplitName is the inverse of Qualify.
func SplitName(qualified string) (path, name string) {
	last := strings.LastIndex(qualified, "/") + 1
	base, name, _ := strings.Cut(qualified[last:], ".")
	return qualified[:last] + strings.ReplaceAll(base, "%2e", "."), name
}
