package scopes

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// An Op is the operation of a reduction: a built-in one or a user's function.
type Op struct {
	Name    string // as messages and docs show it
	Builtin string // the name in package mpi, or ""
	Matrix  bool   // the built-in op applies to the elements of a matrix

	// With neither Builtin nor Func, the op is Go's min or max, on a type parameter that may be a string.
	Func        *types.Func
	Receiver    types.Type   // of a method expression such as Vec.Add
	TypeArgs    []types.Type // those that the tag gives; the compiler infers the rest
	Operand     types.Type
	Elementwise bool // Operand is an element of the field's type
}

type builtinOp struct {
	name   string
	domain string
	suits  func(types.Type) bool
}

var builtinOps = []builtinOp{
	{"Sum", "numbers", basicOf(types.IsNumeric)},
	{"Prod", "numbers", basicOf(types.IsNumeric)},
	{"Min", "integers and floats", basicOf(types.IsInteger | types.IsFloat)},
	{"Max", "integers and floats", basicOf(types.IsInteger | types.IsFloat)},
	{"And", "bools", basicOf(types.IsBoolean)},
	{"Or", "bools", basicOf(types.IsBoolean)},
	{"BitAnd", "integers", basicOf(types.IsInteger)},
	{"BitOr", "integers", basicOf(types.IsInteger)},
	{"BitXor", "integers", basicOf(types.IsInteger)},
	{"MinLoc", "mpi.Loc values", isLoc},
	{"MaxLoc", "mpi.Loc values", isLoc},
}

func basicOf(info types.BasicInfo) func(types.Type) bool {
	return func(t types.Type) bool { return allBasic(t, info) }
}

func isLoc(t types.Type) bool {
	named, ok := t.(*types.Named)
	return ok && named.Obj().Name() == "Loc" && named.Obj().Pkg().Path() == RuntimePath
}

// operands returns the field's type and, if it travels as memory, its elements at each level.
func operands(f *Field) []*Type {
	all := []*Type{f.Type}
	for t := f.Type; f.Shape != Coded && (t.Form == Slice || t.Form == Array); t = t.Elem {
		all = append(all, t.Elem)
	}
	return all
}

// op resolves the op of a field. The lower-case name of a built-in op that
// suits the type means that op, even if the package has a helper called max.
func (r *reader) op(name string, f *Field) (*Op, error) {
	levels := operands(f)
	element := levels[len(levels)-1]
	i := slices.IndexFunc(builtinOps, func(op builtinOp) bool {
		return strings.EqualFold(op.name, strings.TrimPrefix(name, "mpi."))
	})
	suits := i >= 0 && f.Shape != Coded && builtinOps[i].suits(element.Go)
	if i >= 0 && f.Type.IsMatrix() && !f.Generic {
		suits = builtinOps[i].suits(types.Typ[types.Float64])
	}
	callee, args, explicit := strings.Cut(name, "[")
	op := r.function(callee)
	if op != nil && explicit {
		var err error
		op.Name = name
		if op.TypeArgs, err = r.typeArguments(strings.TrimSuffix(args, "]"), f.Var.Pos()); err != nil {
			return nil, fmt.Errorf("op %s: %w", name, err)
		}
		if !f.Generic && slices.ContainsFunc(op.TypeArgs, IsGeneric) {
			return nil, fmt.Errorf("op %s uses a type parameter that the field's type does not", name)
		}
	}
	switch {
	case suits && (op == nil || name == strings.ToLower(name)):
		return &Op{Name: strings.ToLower(builtinOps[i].name), Builtin: builtinOps[i].name, Matrix: f.Type.IsMatrix()}, nil
	case (name == "min" || name == "max") && f.Type.Form == Param && allBasic(f.Type.Go, types.IsOrdered):
		return &Op{Name: name, Operand: f.Type.Go}, nil
	case op != nil:
		return op, r.bind(op, levels)
	case i >= 0 && f.Generic:
		return nil, fmt.Errorf("op %s works on %s, and on arrays and slices of them, which %s need not be; "+
			"narrow the type parameter's constraint, or name a func(a, b %[3]s) %[3]s instead", name, builtinOps[i].domain, f.Type)
	case i >= 0:
		return nil, fmt.Errorf("op %s works on %s, and on arrays and slices of them, not on %s; name a func(a, b %[3]s) %[3]s instead",
			name, builtinOps[i].domain, f.Type)
	}
	var names []string
	for _, op := range builtinOps {
		names = append(names, strings.ToLower(op.name))
	}
	return nil, fmt.Errorf("op %s is neither a function that this file can call nor built in (%s)", name, list(names))
}

// function looks up an op of the form f, pkg.F, Type.Method or pkg.Type.Method.
func (r *reader) function(name string) *Op {
	words := strings.Split(name, ".")
	_, obj := r.info.Scopes[r.file].LookupParent(words[0], token.NoPos)
	for p := range r.params.TypeParams() {
		if p.Obj().Name() == words[0] {
			obj = p.Obj()
		}
	}
	op := &Op{Name: name}
	for _, word := range words[1:] {
		switch outer := obj.(type) {
		case *types.PkgName:
			obj = outer.Imported().Scope().Lookup(word)
		case *types.TypeName:
			op.Receiver = outer.Type()
			obj, _, _ = types.LookupFieldOrMethod(op.Receiver, false, r.pkg, word)
		default:
			return nil
		}
	}
	op.Func, _ = obj.(*types.Func)
	if op.Func == nil || op.Func.Pkg() != r.pkg && !op.Func.Exported() {
		return nil
	}
	return op
}

// bind finds the outermost of the levels that the op's function combines.
func (r *reader) bind(op *Op, levels []*Type) error {
	var wanted []string
	for i, t := range levels {
		// A method of a generic type, named without its type arguments, is that of the operand.
		if named, ok := t.Go.(*types.Named); ok && op.Receiver == named.Origin() {
			method, _, _ := types.LookupFieldOrMethod(named, false, r.pkg, op.Func.Name())
			op.Receiver, op.Func = named, method.(*types.Func)
		}
		if combines(op, t.Go) {
			op.Operand, op.Elementwise = t.Go, i > 0
			return nil
		}
		wanted = append(wanted, fmt.Sprintf("func(a, b %s) %[1]s", t))
	}
	return fmt.Errorf("op %s is a %s, but must be a %s",
		op.Name, types.TypeString(op.Func.Type(), byName(r.pkg)), strings.Join(wanted, " or a "))
}

// combines reports whether the op's function is, or can be instantiated as, a func(a, b t) t.
func combines(op *Op, t types.Type) bool {
	sig := op.Func.Signature()
	if sig.TypeParams() != nil || op.TypeArgs != nil {
		if sig = infer(sig, op.TypeArgs, t); sig == nil {
			return false
		}
	}
	var all []types.Type
	if op.Receiver != nil {
		all = append(all, op.Receiver)
	}
	for _, v := range slices.AppendSeq(slices.Collect(sig.Params().Variables()), sig.Results().Variables()) {
		all = append(all, v.Type())
	}
	return len(all) == 3 && sig.Results().Len() == 1 && !sig.Variadic() &&
		!slices.ContainsFunc(all, func(u types.Type) bool { return !types.Identical(t, u) })
}
