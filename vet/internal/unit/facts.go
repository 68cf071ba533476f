package unit

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"fmt"
	"go/types"
	"io"
	"os"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/objectpath"
)

// A package's fact file is empty if it has nothing to tell. Otherwise it holds one of
// these bytes and then, if there are facts, a []storedFact in gob's encoding.
const (
	withRuntime    = 'M'
	withoutRuntime = '-'
)

type storedFact struct {
	Package string
	Object  objectpath.Path // empty for a fact about the package
	Fact    analysis.Fact
}

// A factSet holds the facts that are visible in one package.
type factSet struct {
	pkg   *types.Package
	facts map[factKey]analysis.Fact
}

func newFactSet(pkg *types.Package) *factSet { return &factSet{pkg, map[factKey]analysis.Fact{}} }

type factKey struct {
	pkg    *types.Package
	object types.Object // nil for a fact about the package
	kind   reflect.Type
}

func readUsesRuntime(file string) (bool, error) {
	f, err := os.Open(file)
	if err != nil {
		return false, err
	}
	defer f.Close()
	var mark [1]byte
	if _, err := f.Read(mark[:]); err != nil && err != io.EOF {
		return false, err
	}
	return mark[0] == withRuntime, nil
}

// readFacts gathers the facts of pkg's direct imports, whose files are listed by path.
func readFacts(pkg *types.Package, files map[string]string, analyzers []*analysis.Analyzer) (*factSet, error) {
	registerFacts(analyzers)
	set := newFactSet(pkg)
	known := map[string]*types.Package{}
	addImports(known, pkg)
	for path, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		if len(data) <= 1 {
			continue
		}
		var stored []storedFact
		if err := gob.NewDecoder(bytes.NewReader(data[1:])).Decode(&stored); err != nil {
			return nil, fmt.Errorf("reading the facts of %s: %w", path, err)
		}
		for _, s := range stored {
			set.restore(known[s.Package], s)
		}
	}
	return set, nil
}

func registerFacts(analyzers []*analysis.Analyzer) {
	for _, a := range analyzers {
		for _, fact := range a.FactTypes {
			gob.Register(fact)
		}
		registerFacts(a.Requires)
	}
}

func addImports(known map[string]*types.Package, pkg *types.Package) {
	for _, imported := range pkg.Imports() {
		if known[imported.Path()] == nil {
			known[imported.Path()] = imported
			addImports(known, imported)
		}
	}
}

// restore drops a fact whose subject the export data leaves out, since no code here can refer to it.
func (s *factSet) restore(owner *types.Package, stored storedFact) {
	if owner == nil {
		return
	}
	key := factKey{pkg: owner, kind: reflect.TypeOf(stored.Fact)}
	if stored.Object != "" {
		var err error
		if key.object, err = objectpath.Object(owner, stored.Object); err != nil {
			return
		}
	}
	s.facts[key] = stored.Fact
}

// write stores the facts in a fixed order, because the file's hash is part of its importers' cache keys.
func (s *factSet) write(file string, usesRuntime bool) error {
	var stored []storedFact
	var paths objectpath.Encoder
	for key, fact := range s.facts {
		if key.pkg != s.pkg && !reachesIndirectImporters(key.object) {
			continue
		}
		entry := storedFact{Package: key.pkg.Path(), Fact: fact}
		if key.object != nil {
			var err error
			if entry.Object, err = paths.For(key.object); err != nil {
				continue // a local object
			}
		}
		stored = append(stored, entry)
	}
	slices.SortFunc(stored, func(a, b storedFact) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Object, b.Object),
			cmp.Compare(reflect.TypeOf(a.Fact).String(), reflect.TypeOf(b.Fact).String()))
	})

	var out bytes.Buffer
	if usesRuntime {
		out.WriteByte(withRuntime)
	} else if stored != nil {
		out.WriteByte(withoutRuntime)
	}
	if stored != nil {
		if err := gob.NewEncoder(&out).Encode(stored); err != nil {
			return fmt.Errorf("encoding facts: %w", err)
		}
	}
	return os.WriteFile(file, out.Bytes(), 0o666)
}

// reachesIndirectImporters is true of types, fields and methods, which code can
// use without importing their package. Other drivers draw the same line.
func reachesIndirectImporters(object types.Object) bool {
	_, isType := object.(*types.TypeName)
	return isType || object != nil && object.Parent() != object.Pkg().Scope()
}

// serve gives a pass its access to the facts.
func (s *factSet) serve(pass *analysis.Pass) {
	pass.ImportObjectFact = func(o types.Object, into analysis.Fact) bool { return s.get(o.Pkg(), o, into) }
	pass.ImportPackageFact = func(p *types.Package, into analysis.Fact) bool { return s.get(p, nil, into) }
	pass.ExportObjectFact = func(o types.Object, f analysis.Fact) { s.facts[factKey{o.Pkg(), o, reflect.TypeOf(f)}] = f }
	pass.ExportPackageFact = func(f analysis.Fact) { s.facts[factKey{s.pkg, nil, reflect.TypeOf(f)}] = f }
	pass.AllObjectFacts = func() (all []analysis.ObjectFact) {
		for key, fact := range s.facts {
			if key.object != nil && declares(pass.Analyzer, key.kind) {
				all = append(all, analysis.ObjectFact{Object: key.object, Fact: fact})
			}
		}
		return all
	}
	pass.AllPackageFacts = func() (all []analysis.PackageFact) {
		for key, fact := range s.facts {
			if key.object == nil && declares(pass.Analyzer, key.kind) {
				all = append(all, analysis.PackageFact{Package: key.pkg, Fact: fact})
			}
		}
		return all
	}
}

func (s *factSet) get(pkg *types.Package, object types.Object, into analysis.Fact) bool {
	fact, ok := s.facts[factKey{pkg, object, reflect.TypeOf(into)}]
	if ok {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(fact).Elem())
	}
	return ok
}

func declares(a *analysis.Analyzer, kind reflect.Type) bool {
	return slices.ContainsFunc(a.FactTypes, func(f analysis.Fact) bool { return reflect.TypeOf(f) == kind })
}
