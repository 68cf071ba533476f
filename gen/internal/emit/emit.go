// Package emit writes the Go source of scopes' wrappers, codecs and guards.
//
// The bodies of wrappers and codecs never name a type or function of the
// user's, so that no parameter or local variable can hide one.
package emit

import (
	"bytes"
	"fmt"
	"go/build/constraint"
	"go/types"
	"path"
	"strings"

	"github.com/dave/jennifer/jen"
	"golang.org/x/tools/imports"

	"github.com/mpivet/mpivet/internal/scopes"
)

var (
	mpiPath   = scopes.RuntimePath
	scopePath = path.Join(path.Dir(mpiPath), "scope")
	codecPath = path.Join(path.Dir(mpiPath), "codec")
)

// A File is the contents of one output file.
type File struct {
	BuildLine string
	Scopes    []*Scope // of one package
	// Taken holds the names declared at the top level of the package's files in
	// any build. The file's imports avoid them.
	Taken map[string]bool
}

// Source returns the file's formatted source.
func (f File) Source() ([]byte, error) {
	pkg := f.Scopes[0].Struct.Pkg()
	out := &output{File: jen.NewFile(pkg.Name()), taken: f.Taken}
	out.HeaderComment(scopes.Header)
	if f.BuildLine != "" {
		out.HeaderComment(f.BuildLine)
	}
	for _, importPath := range []string{"context", mpiPath, scopePath, codecPath} {
		out.name(importPath, path.Base(importPath))
	}
	for _, s := range f.Scopes {
		e := &emitter{out: out, scope: s, pkg: s.Struct.Pkg(), codecs: map[*scopes.Type]string{}, used: map[string]bool{}}
		if err := e.emit(); err != nil {
			return nil, err
		}
	}
	var src bytes.Buffer
	if err := out.Render(&src); err != nil {
		return nil, err
	}
	// This groups the imports as goimports would, so that it leaves the file alone.
	return imports.Process("", src.Bytes(), &imports.Options{Comments: true, TabIndent: true, TabWidth: 8, FormatOnly: true})
}

type output struct {
	*jen.File
	taken map[string]bool
}

// name chooses the name under which a package is imported, if it is used.
func (o *output) name(importPath, name string) {
	alias := name
	for o.taken[alias] {
		alias += "pkg"
	}
	if alias == path.Base(importPath) && alias == name {
		o.ImportName(importPath, name)
	} else {
		o.ImportAlias(importPath, alias)
	}
}

// doc starts a declaration with a comment of the given paragraphs.
func (o *output) doc(paragraphs ...string) {
	o.Line()
	first := true
	for _, paragraph := range paragraphs {
		if paragraph != "" && !first {
			o.Comment("//")
		}
		for line := range strings.Lines(paragraph) {
			first = false
			line = strings.TrimRight("// "+line, " \n")
			if constraint.IsPlusBuild(line) { // gofmt would make it the file's constraint
				line = strings.Replace(line, "+", `\+`, 1)
			}
			o.Comment(line)
		}
	}
}

// directive ends a doc comment.
func (o *output) directive(line string) {
	o.Comment("//")
	o.Comment(line)
}

// wrap formats a paragraph and breaks it into lines.
func wrap(format string, args ...any) string {
	const width = 77
	var text strings.Builder
	column := 0
	for _, word := range strings.Fields(fmt.Sprintf(format, args...)) {
		switch {
		case column == 0:
		case column+1+len(word) > width:
			text.WriteByte('\n')
			column = 0
		default:
			text.WriteByte(' ')
			column++
		}
		text.WriteString(word)
		column += len(word)
	}
	return text.String()
}

// An emitter writes one scope.
type emitter struct {
	out   *output
	scope *Scope
	pkg   *types.Package

	codecs  map[*scopes.Type]string // the suffix of each type's encode and decode functions
	pending []*scopes.Type          // those that are still to be written
	used    map[string]bool         // the suffixes
}

func (e *emitter) emit() error {
	e.wrapperType()
	e.recvAny()
	for _, f := range e.scope.Fields {
		for _, m := range methodsOf(f) {
			if !m.optional || !e.scope.Omitted[m.name(f)] {
				e.method(m, f)
			}
		}
	}
	e.guard()
	e.declaration()
	e.customs()
	for _, f := range e.scope.Fields {
		e.declareOp(f)
		if err := e.declareMover(f); err != nil {
			return &scopes.Error{Pos: f.Var.Pos(), Message: fmt.Sprintf("field %s of scope %s: %v", f.Var.Name(), e.scope.Name, err)}
		}
	}
	return nil
}

// private returns the name of one of the scope's unexported declarations.
func (e *emitter) private(parts ...string) string {
	return "_" + e.scope.Name + "_" + strings.Join(parts, "_")
}
