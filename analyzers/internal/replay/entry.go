package replay

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// runEntry is the life of a rank. Unless the entry is main, its callers are out
// of sight: all ranks call it, with unknown arguments that are the same on all.
func (t *thread) runEntry() {
	t.frame = &frame{fn: t.base, failsJob: true}
	t.initialize(t.unit.Path, map[string]bool{})
	if !t.entry.Main {
		t.midway = true
		for name := range t.globals {
			if t.mayHaveChanged(name) {
				delete(t.globals, name)
			}
		}
	}
	fn := t.function(t.entry.Func)
	args := unknownArgs(fn)
	if t.entry.New != nil && t.halt == running {
		args[0] = t.construct(fn)
	}
	if t.halt != running {
		return
	}
	result := t.callEntry(fn, args)
	switch {
	case t.halt != running:
	case t.entry.Whole:
		t.endProcess()
	default:
		t.findLeaks(t.reachable(append(args, result)...))
	}
}

func (t *thread) callEntry(fn *function, args []value) value {
	t.frame.key++
	c := &invocation{target: &target{name: fn.Name, fn: fn}, args: args[:fn.Params], flags: code.ErrorExits}
	return t.call(c, args[fn.Params:])
}

func unknownArgs(fn *function) []value {
	args := make([]value, fn.Params+fn.FreeVars)
	for i := range args {
		args[i] = unknown(mix(fn.id, uint64(i)))
	}
	return args
}

// initialize runs a package's initializers. Only a program gets those of its
// imports too, which keeps a library from decoding all that it depends on.
func (t *thread) initialize(path string, done map[string]bool) {
	pkg := t.program.Package(path)
	if done[path] || pkg == nil {
		return
	}
	done[path] = true
	if t.entry.Main {
		for _, dep := range pkg.Imports {
			t.initialize(dep, done)
		}
	}
	if fn := t.program.Func(code.Qualify(path, "init")); fn != nil && t.halt == running {
		t.callEntry(t.function(fn), nil)
	}
}

// construct returns a receiver for the method, as its constructor makes it and
// as other methods may have changed it since.
func (t *thread) construct(method *function) value {
	constructor := t.function(t.entry.New)
	v := t.callEntry(constructor, unknownArgs(constructor))
	if t.halt != running {
		return v
	}
	if len(constructor.Blocks[len(constructor.Blocks)-1].Phis) > 1 {
		v = v.part(0)
	}
	if v = t.settle(v); v.kind != kRef {
		v = t.newObject(method.id, v).self.value()
	}
	r := t.pointer(v)
	for i := range t.entry.Fields {
		if t.program.Mutable(fmt.Sprint(t.entry.Receiver, ".", i)) && !slices.Contains(t.entry.Keep, i) {
			t.poke(r.field(i), unknown(mix(hashText(t.entry.Receiver), uint64(i))))
		}
	}
	t.forgetRequests(func(*request) bool { return true })
	if !method.PtrRecv {
		return t.peek(r).shared()
	}
	return v
}

// mayHaveChanged reports whether code that ran before the entry may have set the variable.
func (t *thread) mayHaveChanged(global string) bool {
	_, name := code.SplitName(global)
	return t.midway && (t.program.Mutable(global) || token.IsExported(name))
}

// global returns a package's variable. Those whose initializers have not run are uniform unknowns.
func (t *thread) global(c *code.Const) *object {
	o := t.globals[c.Text]
	if o != nil {
		return o
	}
	id := hashText(c.Text)
	var v value
	path, name := code.SplitName(c.Text)
	if path != t.unit.Path && (!t.entry.Main || t.program.Package(path) == nil) || t.mayHaveChanged(c.Text) {
		switch v = unknown(id); {
		case c.IsError && token.IsExported(name):
			v.marks = nonNil
		case path == calls.Runtime:
			v = handle(id, &reduction{name: name})
		case c.Text == "os.Args":
			v.marks = input
			count := t.factAbout(t.behind(v).length)
			count.low = max(1, count.low)
		case c.Text == "os.Stdin":
			v = t.differing("standard input, which only rank 0 gets")
		}
	}
	o = t.newObject(id, v)
	o.serial, o.epoch = 0, 0 // it was there all along
	t.globals[c.Text] = o
	return o
}
