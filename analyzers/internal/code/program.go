package code

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/ident"
)

// Encode returns p in the form that facts carry.
func (p *Package) Encode() ([]byte, error) {
	for _, fn := range p.Funcs {
		fn.Pkg = nil // gob can't follow the cycle
	}
	defer p.link()
	var buf bytes.Buffer
	err := gob.NewEncoder(&buf).Encode(p)
	return buf.Bytes(), err
}

func (p *Package) link() {
	for _, fn := range p.Funcs {
		fn.Pkg, fn.ID = p, ident.Text(fn.Name)
	}
}

// A Program is a package together with the packages that it can call into.
// It decodes each of those when it is first needed.
type Program struct {
	encoded  map[string]Encoded
	packages map[string]*Package
	funcs    map[string]*Func
	mutable  map[string]bool
}

// Encoded is a package as facts carry it.
type Encoded struct {
	Code         []byte // nil if it lies beyond what facts carry
	Communicates bool   // it depends on the runtime
}

// NewProgram returns a program over encoded packages, by import path.
func NewProgram(encoded map[string]Encoded) *Program {
	return &Program{encoded, map[string]*Package{}, map[string]*Func{}, map[string]bool{}}
}

// Add makes the functions of pkg callable.
func (p *Program) Add(pkg *Package) {
	pkg.link()
	p.packages[pkg.Path] = pkg
	for _, fn := range pkg.Funcs {
		p.funcs[fn.Name] = fn
	}
	for _, name := range pkg.Mutable {
		p.mutable[name] = true
	}
}

// Package returns the code of a package, or nil.
func (p *Program) Package(path string) *Package {
	if data := p.encoded[path].Code; p.packages[path] == nil && data != nil {
		pkg := new(Package)
		if err := gob.NewDecoder(bytes.NewReader(data)).Decode(pkg); err != nil {
			// Drivers hand back only what this very binary encoded.
			panic(fmt.Sprintf("decoding the facts of %s: %v", path, err))
		}
		p.Add(pkg)
	}
	return p.packages[path]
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
	p.Package(path)
	return p.funcs[name]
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
