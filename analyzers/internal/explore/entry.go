package explore

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// runEntry is the life of a rank. Unless the entry is main, its callers are out
// of sight: all ranks call it, with unknown arguments that are the same on all.
func (x *exploration) runEntry(t *interp.Thread, j *model.Job) {
	args := unknownArgs(x.entry.Func)
	if x.entry.New != nil {
		if args[0] = x.construct(t); t.Halt != interp.Running {
			return
		}
	}
	switch result := t.CallEntry(x.entry.Func, args); {
	case t.Halt != interp.Running:
	case x.hasFailed(t, result):
		t.Die()
	default:
		j.Returned(t, append(args, result))
	}
}

// hasFailed reports whether the entry is sure to have returned an error, such as one that it has kept in a field.
func (x *exploration) hasFailed(t *interp.Thread, result value.Value) bool {
	if n := len(x.entry.Func.Results()); n > 1 {
		result = result.Part(n - 1)
	}
	return x.entry.Fails && result.Kind == value.KindUnknown && !t.Possible(value.Equal(result, value.Value{}))
}

func unknownArgs(fn *code.Func) []value.Value {
	args := make([]value.Value, fn.Params+fn.FreeVars)
	for i := range args {
		args[i] = value.Unknown(ident.Mix(fn.ID, uint64(i)))
	}
	return args
}

// construct returns a receiver for the method, as its constructor makes it and
// as other methods may have changed it since.
func (x *exploration) construct(t *interp.Thread) value.Value {
	method, constructor := x.entry.Func, x.entry.New
	v := t.CallEntry(constructor, unknownArgs(constructor))
	if t.Halt != interp.Running {
		return v
	}
	if len(constructor.Results()) > 1 {
		v = v.Part(0)
	}
	if v = t.Settle(v); v.Kind != value.KindRef {
		v = t.NewObject(method.ID, v).Self.Value()
	}
	r := t.Pointer(v)
	for i := range x.entry.Fields {
		if t.Program.Mutable(fmt.Sprint(x.entry.Receiver, ".", i)) && !slices.Contains(x.entry.Keep, i) {
			t.LoseTrack(t.Peek(r.Field(i)))
			t.Poke(r.Field(i), value.Unknown(ident.Mix(ident.Text(x.entry.Receiver), uint64(i))))
		}
	}
	t.AbandonAll()
	if !method.PtrRecv {
		return t.Peek(r).Shared()
	}
	return v
}
