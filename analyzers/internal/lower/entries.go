package lower

import (
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// An Entry is a function at which replay can start.
type Entry struct {
	Func *code.Func
	// Whole is set on main and on tests, which hold a whole job.
	Whole bool
	// Main is set on the main function of a program.
	Main bool
	// InTest is set if the function is in a test file.
	InTest bool
	// Exported is set if other packages can call the function.
	Exported bool
	// Private is set if no other module can.
	Private bool
	// Root is set if nothing in the package, its tests aside, refers to the function.
	Root bool
	// Plain is set if the function takes only communicators, numbers and strings, and returns at most an error.
	Plain bool
	// Fails is set if the function's last result is an error.
	Fails bool
	// Size counts the function's instructions.
	Size int
	// New is a constructor of a method's receiver, or nil.
	New *code.Func
	// Receiver is the qualified name of the receiver's type.
	Receiver string
	// Fields counts the fields of the receiver.
	Fields int
	// Keep lists the receiver's fields that hold communicators or requests.
	Keep []int
	// Mentions holds the entries that the function refers to.
	Mentions []*Entry
}

// entries returns the functions that may communicate.
func (l *lowerer) entries() []*Entry {
	users := map[*ir.Function][]*ir.Function{}
	var work []*ir.Function
	for _, fn := range l.queue {
		for _, used := range l.mentions[fn] {
			if used != fn {
				users[used] = append(users[used], fn)
			}
		}
		if l.talks[fn] {
			work = append(work, fn)
		}
	}
	for ; len(work) > 0; work = work[1:] {
		for _, user := range users[work[0]] {
			if !l.talks[user] {
				l.talks[user] = true
				work = append(work, user)
			}
		}
	}
	constructors := l.constructors()
	var entries []*Entry
	byFunc := map[*ir.Function]*Entry{}
	for _, src := range l.queue {
		fn := l.lowered[src]
		if fn == nil || fn.Wraps != nil || !l.talks[src] || src.Synthetic != "" {
			continue
		}
		e := &Entry{Func: fn, Whole: l.isWhole(src), InTest: l.inTest(src)}
		e.Root = !slices.ContainsFunc(users[src], func(user *ir.Function) bool { return l.inTest(user) == e.InTest })
		e.Plain = isPlain(src.Signature) && src.FreeVars == nil
		results := src.Signature.Results()
		e.Fails = results.Len() > 0 && isError(results.At(results.Len()-1).Type())
		e.Main = e.Whole && src.Name() == "main"
		e.Exported = src.Object() != nil && src.Object().Exported() && l.pass.Pkg.Name() != "main"
		e.Private = l.pass.Pkg.Name() == "main" || strings.Contains(l.pkg.Path+"/", "/internal/")
		for i := range fn.Blocks {
			e.Size += 1 + len(fn.Blocks[i].Instrs)
		}
		if recv := src.Signature.Recv(); recv != nil && namedOf(recv.Type()) != nil {
			named := namedOf(recv.Type()).Origin()
			e.New, e.Receiver, e.Keep = constructors[named], typeName(named), runtimeFields(named)
			if s, ok := named.Underlying().(*types.Struct); ok {
				e.Fields = s.NumFields()
			}
		}
		entries, byFunc[src] = append(entries, e), e
	}
	for src, e := range byFunc {
		for _, used := range l.mentions[src] {
			if byFunc[used] != nil {
				e.Mentions = append(e.Mentions, byFunc[used])
			}
		}
	}
	return entries
}

func (l *lowerer) inTest(fn *ir.Function) bool {
	return strings.HasSuffix(l.pass.Fset.Position(fn.Pos()).Filename, "_test.go")
}

func (l *lowerer) isWhole(fn *ir.Function) bool {
	if fn.Parent() != nil || fn.Signature.Recv() != nil {
		return false
	}
	if fn.Name() == "main" {
		return l.pass.Pkg.Name() == "main"
	}
	if len(fn.Params) != 1 || !l.inTest(fn) {
		return false
	}
	param := namedOf(fn.Params[0].Type())
	return param != nil && strings.HasPrefix(typeName(param), "testing.") &&
		(strings.HasPrefix(fn.Name(), "Test") || strings.HasPrefix(fn.Name(), "Benchmark"))
}

// constructors returns, for each type of the package, the first function that
// makes one from a communicator.
func (l *lowerer) constructors() map[*types.Named]*code.Func {
	found := map[*types.Named]*code.Func{}
	for _, fn := range l.irPkg.Functions {
		results := fn.Signature.Results()
		if fn.Signature.Recv() != nil || results.Len() == 0 || l.lowered[fn] == nil || l.lowered[fn].Wraps != nil {
			continue
		}
		made := namedOf(results.At(0).Type())
		takesComm := slices.ContainsFunc(fn.Params, func(p *ir.Parameter) bool { return fromRuntime(p.Type()) })
		if made != nil && takesComm && !l.inTest(fn) && found[made.Origin()] == nil {
			found[made.Origin()] = l.lowered[fn]
		}
	}
	return found
}

// fromRuntime reports whether t is a type of the runtime, or a pointer to or slice of one.
func fromRuntime(t types.Type) bool {
	if s, ok := t.Underlying().(*types.Slice); ok {
		t = s.Elem()
	}
	named := namedOf(t)
	return named != nil && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == calls.Runtime
}

func runtimeFields(t *types.Named) (fields []int) {
	if s, ok := t.Underlying().(*types.Struct); ok {
		for i := range s.NumFields() {
			if fromRuntime(s.Field(i).Type()) {
				fields = append(fields, i)
			}
		}
	}
	return fields
}

func isPlain(sig *types.Signature) bool {
	for param := range sig.Params().Variables() {
		if named := namedOf(param.Type()); numOf(param.Type()) == code.Other && (named == nil || typeName(named) != calls.Runtime+".Comm") {
			return false
		}
	}
	results := sig.Results()
	return sig.Recv() == nil && (results.Len() == 0 || results.Len() == 1 && isError(results.At(0).Type()))
}
