package code

import (
	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/internal/wire"
)

// A packedFunc is a function that is decoded only if something calls it.
type packedFunc struct {
	name string
	data []byte
}

// Encode returns p in the form that facts carry.
func (p *Package) Encode() []byte {
	funcs := make([]packedFunc, len(p.Funcs))
	for i, fn := range p.Funcs {
		funcs[i] = packedFunc{fn.Name, wire.Write(fn.describe)}
	}
	return wire.Write(func(c *wire.Coder) { p.describe(c, &funcs) })
}

// decode returns a package without its functions, and those apart.
func decode(data []byte) (p *Package, funcs []packedFunc, err error) {
	p = new(Package)
	err = wire.Read(data, func(c *wire.Coder) { p.describe(c, &funcs) })
	return p, funcs, err
}

func (f packedFunc) decode() (*Func, error) {
	fn := &Func{Name: f.name}
	return fn, wire.Read(f.data, fn.describe)
}

func (p *Package) describe(c *wire.Coder, funcs *[]packedFunc) {
	wire.String(c, &p.Path)
	for _, list := range []*[]string{&p.Imports, &p.Files, &p.Mutable, &p.Preset} {
		wire.Slice(c, list, wire.String)
	}
	wire.Slice(c, &p.Types, describeType)
	wire.Slice(c, funcs, func(c *wire.Coder, f *packedFunc) {
		wire.String(c, &f.name)
		wire.Bytes(c, &f.data)
	})
}

func describeType(c *wire.Coder, t *TypeDef) {
	wire.Int(c, &t.Kind)
	wire.Int(c, &t.Basic)
	wire.Int(c, &t.Num)
	wire.Int(c, &t.Len)
	wire.String(c, &t.Named)
	wire.String(c, &t.Text)
	wire.Bools(c, &t.Generic, &t.Marshals, &t.Unmarshals, &t.Promoted)
	wire.Slice(c, &t.Names, wire.String)
	wire.Slice(c, &t.Embedded, wire.Int)
	wire.Slice(c, &t.Methods, wire.String)
	wire.Int(c, &t.Elem)
	wire.Slice(c, &t.Fields, wire.Int)
	wire.Slice(c, &t.Args, wire.Int)
}

func (fn *Func) describe(c *wire.Coder) {
	wire.String(c, &fn.Label)
	wire.Pointer(c, &fn.Wraps, describeCall)
	wire.Bools(c, &fn.PtrRecv, &fn.Exits, &fn.OnFloats, &fn.Recovers, &fn.Closed, &fn.Faulty)
	wire.Slice(c, &fn.NamedResults, wire.Int)
	describePos(c, &fn.Pos)
	wire.Int(c, &fn.Params)
	wire.Int(c, &fn.FreeVars)
	wire.Int(c, &fn.Regs)
	wire.Slice(c, &fn.Consts, describeConst)
	wire.Slice(c, &fn.Blocks, describeBlock)
	wire.Slice(c, &fn.Loops, describeLoop)
	wire.Slice(c, &fn.Carried, func(c *wire.Coder, r *Carried) {
		wire.Int(c, &r.Reg)
		wire.Int(c, &r.Block)
	})
}

func describeCall(c *wire.Coder, call *calls.Call) {
	for _, text := range []*string{&call.Name, &call.Field, &call.Builtin, &call.OpName} {
		wire.String(c, text)
	}
	wire.Int(c, &call.Kind)
	wire.Bools(c, &call.Nonblocking, &call.Synchronous, &call.Uneven, &call.Typed, &call.OnGrid)
	for i := range call.Args {
		wire.Int(c, &call.Args[i])
	}
	wire.Pointer(c, &call.Scope, func(c *wire.Coder, s *calls.Scope) {
		wire.Slice(c, &s.Travels, wire.Int)
		wire.Slice(c, &s.Custom, wire.String)
		wire.Slice(c, &s.Cases, func(c *wire.Coder, k *calls.Case) {
			wire.String(c, &k.Field)
			wire.String(c, &k.Type)
			wire.Int(c, &k.Index)
		})
	})
}

func describePos(c *wire.Coder, p *Pos) {
	wire.Int(c, &p.File)
	wire.Int(c, &p.Line)
	wire.Int(c, &p.Col)
}

func describeConst(c *wire.Coder, k *Const) {
	wire.Int(c, &k.Kind)
	wire.Int(c, &k.Int)
	wire.Float(c, &k.Float)
	wire.String(c, &k.Text)
	wire.Slice(c, &k.TypeArgs, wire.Int)
	wire.Bools(c, &k.Nested, &k.IsError)
	wire.Slice(c, &k.Elems, wire.Int)
}

func describeBlock(c *wire.Coder, b *Block) {
	wire.Slice(c, &b.Phis, wire.Int)
	wire.Slice(c, &b.Instrs, describeInstr)
	wire.Int(c, &b.Cond)
	wire.Slice(c, &b.Succs, func(c *wire.Coder, e *Edge) {
		wire.Int(c, &e.To)
		wire.Slice(c, &e.Args, wire.Int)
	})
	describePos(c, &b.Pos)
	wire.Int(c, &b.Loop)
	wire.Int(c, &b.Idom)
	wire.Int(c, &b.Join)
	wire.Int(c, &b.Fate)
	wire.Int(c, &b.ErrSucc)
}

func describeInstr(c *wire.Coder, in *Instr) {
	wire.Int(c, &in.Op)
	wire.Int(c, &in.Num)
	wire.Int(c, &in.Flags)
	wire.Int(c, &in.Tok)
	wire.Int(c, &in.Dst)
	wire.Slice(c, &in.Args, wire.Int)
	wire.Int(c, &in.N)
	wire.Slice(c, &in.Types, wire.Int)
	wire.String(c, &in.Name)
	wire.String(c, &in.Results)
	describePos(c, &in.Pos)
}

func describeLoop(c *wire.Coder, l *Loop) {
	wire.Int(c, &l.Header)
	wire.Int(c, &l.End)
	wire.Int(c, &l.Parent)
	wire.Int(c, &l.Depth)
	wire.Bools(c, &l.Numeric, &l.Structural, &l.Builds, &l.Yields)
	wire.Pointer(c, &l.Counter, func(c *wire.Coder, n *Counter) {
		wire.Int(c, &n.Phi)
		wire.Int(c, &n.Step)
		wire.Int(c, &n.Bound)
		wire.Bools(c, &n.Down, &n.Fatal)
		wire.Int(c, &n.Lead)
		wire.Int(c, &n.Test)
		wire.Int(c, &n.Most)
	})
}
