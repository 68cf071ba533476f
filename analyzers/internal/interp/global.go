package interp

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// boot runs the initializers that come before an entry. Unless that is main,
// the program has run for a while since, and may have changed its variables.
func (t *Thread) boot() {
	t.Frame = &Frame{Func: t.base, failsJob: true}
	t.initialize(t.home.Path, map[string]bool{})
	if t.IsMain {
		return
	}
	t.Midway = true
	for name := range t.globals {
		if t.mayHaveChanged(name) {
			delete(t.globals, name)
		}
	}
}

// CallEntry calls a function from outside the program. The arguments include its free variables.
func (t *Thread) CallEntry(fn *code.Func, args []value.Value) value.Value {
	t.Frame.Key++
	c := &Invocation{Target: &Target{Name: fn.Name, Func: t.Function(fn)}, Args: args[:fn.Params], Flags: code.ErrorExits}
	return t.call(c, args[fn.Params:])
}

// initialize runs a package's initializers. Only a program gets those of its
// imports too, which keeps a library from decoding all that it depends on.
func (t *Thread) initialize(path string, done map[string]bool) {
	pkg := t.Program.Package(path)
	if done[path] || pkg == nil {
		return
	}
	done[path] = true
	if t.IsMain {
		for _, dep := range pkg.Imports {
			t.initialize(dep, done)
		}
	}
	if fn := t.Program.Func(code.Qualify(path, "init")); fn != nil && t.Halt == Running {
		t.CallEntry(fn, nil)
	}
}

// mayHaveChanged reports whether code that ran before the entry may have set the variable.
func (t *Thread) mayHaveChanged(global string) bool {
	_, name := code.SplitName(global)
	return t.Midway && (t.Program.Mutable(global) || token.IsExported(name))
}

// global returns a package's variable. Those whose initializers have not run are uniform unknowns.
func (t *Thread) global(c *code.Const) *value.Object {
	o := t.globals[c.Text]
	if o != nil {
		return o
	}
	id := ident.Text(c.Text)
	var v value.Value
	path, name := code.SplitName(c.Text)
	if pkg := t.Program.Package(path); pkg != nil && slices.Contains(pkg.Preset, c.Text) {
		v = value.Unknown(id).With(value.Input)
	} else if path != t.home.Path && (!t.IsMain || t.Program.Package(path) == nil) || t.mayHaveChanged(c.Text) {
		if v = value.Unknown(id); c.IsError && token.IsExported(name) {
			v.Marks = value.NonNil
		} else {
			v = t.library.Variable(t, c.Text, v)
		}
	}
	o = t.NewObject(id, v)
	o.Serial, o.Epoch = 0, 0 // it was there all along
	t.globals[c.Text] = o
	return o
}
