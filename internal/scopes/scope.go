// Package scopes reads the structs marked //mpi:scope into a model. The
// generator writes wrappers from it, and the stale analyzer compares its
// fingerprint with the one that those wrappers record.
package scopes

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// RuntimePath is the import path of package mpi.
const RuntimePath = "github.com/mpivet/mpivet/runtime/mpi"

// A Scope is one struct marked //mpi:scope.
type Scope struct {
	Name       string // of the wrapper type
	Directive  *ast.Comment
	Struct     *types.TypeName
	TypeParams *types.TypeParamList // nil unless the scope is generic
	Doc        string
	File       *ast.File
	Fields     []*Field
	Named      []*Type  // the named types that the fields reach
	Codecs     []*Codec // those of the package that the fields use

	sent map[*types.TypeParam]bool
}

// A Field is one field of a scope.
type Field struct {
	Var   *types.Var
	Index int
	Tag   string
	Doc   string
	Kind  Kind
	Keyed bool
	Op    *Op // of a reduction
	Type  *Type
	Shape Shape
	// Generic means that the type depends on a type parameter, so its codec is built at run time.
	Generic bool
}

// A Shape says how a field's values travel.
type Shape int

const (
	Value  Shape = iota // a flat value, as memory
	Buffer              // a slice of flat values, as memory
	Coded               // through a generated codec
)

// An Error is a fault in a declaration.
type Error struct {
	Pos     token.Pos
	Message string
	// Untyped means that the fault is a type which does not compile.
	Untyped bool
}

func (e *Error) Error() string { return e.Message }

func errorf(pos token.Pos, format string, args ...any) *Error {
	return &Error{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// Messages returns the fields of the kind [Message].
func (s *Scope) Messages() []*Field {
	return slices.DeleteFunc(slices.Clone(s.Fields), func(f *Field) bool { return f.Kind != Message })
}

// Name returns the field's name as it appears in the names of methods.
func (f *Field) Name() string { return Capitalize(f.Var.Name()) }

// Capitalize returns name with its first letter in upper case.
func Capitalize(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + name[size:]
}

// Text describes the field's type and tag, alike in every build of its declaration.
func (f *Field) Text() string {
	text := f.Type.String() + " " + string(f.Kind)
	if f.Keyed {
		text += ",keyed"
	}
	if f.Op != nil {
		text += ",op=" + f.Op.Name
	}
	return text
}

// Fingerprint changes with whatever in the source affects the scope's wrappers. It does
// not depend on the version of mpigen, so wrappers that an older one wrote stay current.
func (s *Scope) Fingerprint() string {
	h := sha256.New()
	fmt.Fprintf(h, "%q %q %q %q\n", s.Name, s.Struct.Name(), s.Doc, BuildLine(s.File))
	for p := range s.TypeParams.TypeParams() {
		fmt.Fprintf(h, "%q %q\n", p, types.TypeString(p.Constraint(), byName(s.Struct.Pkg())))
	}
	for _, f := range s.Fields {
		fmt.Fprintf(h, "%q %q %q %q %d\n", f.Var.Name(), f.Tag, f.Text(), f.Doc, f.Shape)
		if f.Op != nil {
			fmt.Fprintf(h, "%q %t\n", f.Op.Builtin, f.Op.Elementwise)
		}
	}
	for _, t := range s.Named {
		definition := t.Definition()
		if t.Marshal != "" { // whether or not this version of mpigen calls it
			definition = "encoded by " + t.Marshal
		}
		fmt.Fprintf(h, "%q %q %q %t\n", t, definition, t.Skipped, t.Appends)
	}
	for _, c := range s.Codecs {
		fmt.Fprintf(h, "%q\n", c)
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:8])
}

// Read returns the scopes that the files of pkg declare, and the faults in
// them. A scope with a fault is left out. pkg may have type errors.
func Read(fset *token.FileSet, files []*ast.File, pkg *types.Package, info *types.Info) ([]*Scope, []*Error) {
	var (
		all    []*Scope
		faults []*Error
		codecs []*Codec
	)
	files = slices.DeleteFunc(slices.Clone(files), Generated)
	for _, file := range files {
		r := &reader{fset: fset, pkg: pkg, info: info, file: file}
		codecs = r.codecs(codecs)
		faults = append(faults, r.errs...)
	}
	for _, file := range files {
		marks, errs := findMarks(file)
		faults = append(faults, errs...)
		for _, m := range marks {
			r := &reader{fset: fset, pkg: pkg, info: info, file: file}
			r.graph = graph{fset: fset, pkg: pkg, codecs: r.visibleCodecs(codecs)}
			r.generic = graph{fset: fset, pkg: pkg, codecs: r.graph.codecs, reflected: true, params: map[*types.TypeParam]bool{}}
			if s := r.scope(m); r.errs == nil {
				all = append(all, s)
			}
			faults = append(faults, r.errs...)
		}
	}
	return all, faults
}

// A reader reads one scope.
type reader struct {
	fset    *token.FileSet
	pkg     *types.Package
	info    *types.Info
	file    *ast.File
	graph   graph
	generic graph // that of the fields which depend on type parameters
	params  *types.TypeParamList
	errs    []*Error
}

func (r *reader) scope(m mark) *Scope {
	obj, _ := r.info.Defs[m.spec.Name].(*types.TypeName)
	syntax, isStruct := m.spec.Type.(*ast.StructType)
	if obj == nil || obj.Parent() != r.pkg.Scope() || !isStruct || m.spec.Assign.IsValid() {
		r.errs = append(r.errs, errorf(m.spec.Pos(),
			"scope %s must be declared once, as type %s struct{...}", m.name, m.spec.Name))
		return nil
	}
	st, _ := obj.Type().Underlying().(*types.Struct)
	if st == nil || st.NumFields() != syntax.Fields.NumFields() {
		r.errs = append(r.errs, &Error{m.spec.Pos(), "the struct of scope " + m.name + " does not compile", true})
		return nil
	}
	s := &Scope{Name: m.name, Directive: m.comment, Struct: obj, Doc: m.doc.Text(), File: r.file}
	s.TypeParams = obj.Type().(*types.Named).TypeParams()
	r.params = s.TypeParams
	for p := range s.TypeParams.TypeParams() {
		if !p.Obj().Exported() {
			r.errs = append(r.errs, errorf(p.Obj().Pos(),
				"type parameter %s of scope %s must start with a capital letter, so that no variable of the wrappers clashes with it", p, s.Name))
		}
	}
	index := 0
	for _, decl := range syntax.Fields.List {
		for range max(len(decl.Names), 1) {
			f := &Field{Var: st.Field(index), Index: index, Tag: st.Tag(index), Doc: joinDocs(decl.Doc.Text(), decl.Comment.Text())}
			if err := r.field(f); err != nil {
				_, untyped := err.(untypedError)
				r.errs = append(r.errs, &Error{f.Var.Pos(), fmt.Sprintf("field %s of scope %s: %v", f.Var.Name(), s.Name, err), untyped})
			}
			s.Fields = append(s.Fields, f)
			index++
		}
	}
	s.Named, s.Codecs, s.sent = r.graph.named, r.graph.used, r.generic.params
	if slices.ContainsFunc(s.Fields, func(f *Field) bool { return f.Generic }) {
		s.Codecs = r.graph.codecs // a type argument may need any
	}
	return s
}

func joinDocs(docs ...string) string {
	return strings.Join(slices.DeleteFunc(docs, func(doc string) bool { return doc == "" }), "\n")
}

func (r *reader) field(f *Field) error {
	if f.Var.Name() == "_" {
		return fmt.Errorf("it needs a name, from which its methods get theirs")
	}
	tag, err := parseTag(f.Tag)
	if err != nil {
		return err
	}
	f.Kind, f.Keyed = tag.kind, tag.keyed
	if st, ok := f.Var.Type().Underlying().(*types.Struct); f.Kind == Barrier && (!ok || st.NumFields() > 0) {
		return fmt.Errorf("a barrier carries no value, so its type must be struct{}")
	}
	graph := &r.graph
	if f.Generic = IsGeneric(f.Var.Type()); f.Generic {
		graph = &r.generic
	}
	if f.Type, err = graph.add(f.Var); err != nil {
		return err
	}
	if f.Kind == Window {
		return f.checkWindow()
	}
	f.Shape = shapeOf(f.Type, f.Kind)
	if f.Kind.Reduces() {
		if f.Op, err = r.op(tag.op, f); err != nil {
			return err
		}
		if f.Op.Func != nil && f.Shape == Buffer && !f.Op.Elementwise {
			f.Shape = Coded // the function may return a slice of any length
		}
	}
	return nil
}

// shapeOf leaves values of no size to the codec wherever they must be counted,
// since no number of them takes any memory.
func shapeOf(t *Type, kind Kind) Shape {
	switch {
	case t.Flat() && (t.MinSize() > 0 || !kind.PerRank()):
		return Value
	case t.Form == Slice && t.Elem.Flat() && t.Elem.MinSize() > 0:
		return Buffer
	}
	return Coded
}
