package interp

import (
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/formula"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Machine holds what all runs of one package's functions share.
type Machine struct {
	Program   *code.Program
	home      *code.Package
	library   Library
	base      *Function // the caller of every entry
	functions map[*code.Func]*Function
	targets   map[string]*Target
	loud      map[uint64]bool // branches and loops that can't be merged
	unswept   map[uint64]bool // loops, with their callers, that a sweep can't stand for
	contrary  map[uint64]bool // branches whose usual guess would end a program's main loop on its first trip
	noted     map[uint64]bool // limits that have been hit, and settings that have been tried
	idle      []*worker
	formulas  *formula.Table
	roles     *plan.Roles

	// Covered grows whenever a run meets something that no run has met.
	Covered int
	// Limits says where runs have stopped short.
	Limits []Limit
}

// A Limit is a place beyond which replay could not see.
type Limit struct {
	At     *code.Place
	Reason string
}

// NewMachine returns a machine for the package home of a program. Its user must close it.
func NewMachine(program *code.Program, home *code.Package, lib Library) *Machine {
	m := &Machine{
		Program: program, home: home, library: lib,
		functions: map[*code.Func]*Function{}, targets: map[string]*Target{}, loud: map[uint64]bool{}, noted: map[uint64]bool{},
		unswept: map[uint64]bool{}, contrary: map[uint64]bool{}, roles: plan.NewRoles(), formulas: formula.NewTable(program),
	}
	m.base = m.Function(&code.Func{Pkg: home, ID: ident.Text(""), Blocks: make([]code.Block, 1)})
	return m
}

// Close ends the machine's goroutines.
func (m *Machine) Close() {
	for _, w := range m.idle {
		w.stop()
	}
}

// LimitHit notes that replay stops short at a place.
func (m *Machine) LimitHit(at *code.Place, reason string) {
	if k := ident.Mix(ident.Text(reason), ident.Mix(at.Func.ID, at.Site)); !m.noted[k] {
		m.noted[k] = true
		m.Limits = append(m.Limits, Limit{at, reason})
	}
}

// A Function is code with what all runs of it share.
type Function struct {
	*code.Func
	consts   []value.Value
	Covered  []bool // by block
	running  int    // calls, on all threads
	spare    []*Frame
	returned bool // some call of it has
	loud     bool // it has been seen to communicate
}

// Uncovered yields the blocks that no run has entered, of the functions that some run has.
func (m *Machine) Uncovered(yield func(fn *code.Func, block int) bool) {
	for fn, f := range m.functions {
		for i, covered := range f.Covered {
			if !covered && f.Covered[0] && !yield(fn, i) {
				return
			}
		}
	}
}

// Function returns the shared state of fn.
func (m *Machine) Function(fn *code.Func) *Function {
	f := m.functions[fn]
	if f == nil {
		f = &Function{Func: fn, Covered: make([]bool, len(fn.Blocks))}
		m.functions[fn] = f
		for i := range fn.Consts {
			f.consts = append(f.consts, m.constant(f, &fn.Consts[i]))
		}
	}
	return f
}

func (m *Machine) constant(f *Function, c *code.Const) value.Value {
	switch c.Kind {
	case code.ConstFunc:
		return value.Value{Kind: value.KindLate, N: int64(ident.Text(c.Text)), P: &Closure{Target: m.target(c.Text), constant: c}}
	case code.ConstGlobal:
		return value.Value{Kind: value.KindLate, P: c}
	}
	return value.Literal(c, f.consts)
}

func (m *Machine) target(name string) *Target {
	t := m.targets[name]
	if t == nil {
		t = &Target{Name: name}
		t.Pkg, t.Short = code.SplitName(name)
		m.targets[name] = t
	}
	return t
}

// Resolve finds out what the target's name means.
func (m *Machine) Resolve(t *Target) *Target {
	if t.resolved {
		return t
	}
	fn := m.Program.Func(t.Name)
	t.Model, t.Hosted = m.library.Function(t.Name, fn)
	if t.resolved = true; fn != nil && t.Model == nil {
		t.Func = m.Function(fn)
	}
	return t
}
