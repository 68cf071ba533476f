package sample

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

// A wrapper is one generated method of a field, with arguments that suit a job of two ranks.
type wrapper struct {
	name   string
	method reflect.Value
	params []string
	args   []reflect.Value
}

// parameterNames returns those of each method that belongs to a field, by the method's name.
func parameterNames() map[string][]string {
	names := map[string][]string{}
	for _, decl := range must(parser.ParseFile(token.NewFileSet(), "scopes_mpi.go", nil, parser.ParseComments)).Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Recv == nil || fn.Doc == nil || !strings.Contains(fn.Doc.List[len(fn.Doc.List)-1].Text, " field=") {
			continue
		}
		receiver, _, _ := strings.Cut(types.ExprString(fn.Recv.List[0].Type)[1:], "[")
		name := receiver + "." + fn.Name.Name
		names[name] = []string{}
		for _, param := range fn.Type.Params.List {
			names[name] = append(names[name], param.Names[0].Name)
		}
	}
	return names
}

var parameters = parameterNames()

func wrappersOf(scopes ...any) (all []wrapper) {
	for _, scope := range scopes {
		v := reflect.ValueOf(scope)
		scopeName, _, _ := strings.Cut(v.Type().Elem().Name(), "[")
		for method, value := range v.Methods() {
			w := wrapper{name: scopeName + "." + method.Name, method: value}
			if w.params = parameters[w.name]; w.params == nil || slices.Contains(w.params, "view") || !w.isCall() {
				continue
			}
			for i, param := range w.params {
				w.args = append(w.args, w.argument(param, value.Type().In(i)))
			}
			all = append(all, w)
		}
	}
	return all
}

// isCall reports whether the wrapper communicates, as one that only describes a transfer does not.
func (w wrapper) isCall() bool {
	last := w.method.Type().Out(w.method.Type().NumOut() - 1)
	return last == reflect.TypeFor[error]() || w.nonblocking()
}

func (w wrapper) nonblocking() bool { return w.method.Type().Out(0) == reflect.TypeFor[*mpi.Request]() }

// argument makes rank 1 one that receives.
func (w wrapper) argument(param string, t reflect.Type) reflect.Value {
	switch {
	case param == "into":
		return reflect.New(t.Elem())
	case param == "parts", param == "buf":
		return reflect.MakeSlice(t, 2, 2)
	case param == "root" && !strings.Contains(strings.ToLower(w.name), "bcast"):
		return reflect.ValueOf(1)
	}
	return reflect.Zero(t)
}

// with returns the wrapper with another argument for a parameter, if it has that.
func (w wrapper) with(param string, arg func(reflect.Type) reflect.Value) (wrapper, bool) {
	i := slices.Index(w.params, param)
	if i >= 0 {
		w.args = slices.Clone(w.args)
		w.args[i] = arg(w.args[i].Type())
	}
	return w, i >= 0
}

func (w wrapper) start() *mpi.Request { return w.method.Call(w.args)[0].Interface().(*mpi.Request) }

func (w wrapper) call() error {
	if w.nonblocking() {
		return waited(w.start())
	}
	results := w.method.Call(w.args)
	err, _ := results[len(results)-1].Interface().(error)
	return err
}

func (w wrapper) refused(t *testing.T, why string, err, want error) {
	if !errors.Is(err, want) {
		t.Errorf("%s with %s: got %v, want %v", w.name, why, err, want)
	}
}

// everyWrapper runs a test on both ranks of a job, for each wrapper of each shape.
func everyWrapper(t *testing.T, free bool, test func(rank int, w wrapper)) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		v, b, c, g := must(NewValues(world)), must(NewBuffers(world)), must(NewCoded(world)), must(NewGeneric[Note, int](world))
		if free {
			ok(errors.Join(v.Free(), b.Free(), c.Free(), g.Free()))
		}
		for _, w := range wrappersOf(v, b, c, g) {
			test(world.Rank(), w)
		}
		return nil
	})
}

func TestWrappersRefuseNilAndFreedScopes(t *testing.T) {
	all := wrappersOf((*Values)(nil), (*Buffers)(nil), (*Coded)(nil), (*Generic[Note, int])(nil))
	if len(all) < 150 {
		t.Fatalf("found only %d wrappers", len(all))
	}
	for _, w := range all {
		w.refused(t, "a nil scope", w.call(), mpi.ErrArgument)
	}
	everyWrapper(t, true, func(_ int, w wrapper) { w.refused(t, "a freed scope", w.call(), mpi.ErrClosed) })
}

func TestWrappersRefuseBadArguments(t *testing.T) {
	everyWrapper(t, false, func(rank int, w wrapper) {
		for _, param := range []string{"dest", "source", "root", "key", "sendKey", "recvKey"} {
			if bad, ok := w.with(param, func(reflect.Type) reflect.Value { return reflect.ValueOf(-1) }); ok {
				w.refused(t, param+" -1", bad.call(), mpi.ErrArgument)
			}
		}
		if bad, ok := w.with("into", reflect.Zero); ok && !strings.Contains(strings.ToLower(w.name), "exscan") {
			w.refused(t, "a nil pointer", bad.call(), mpi.ErrBuffer)
		}
	})
}

// Both ranks fail, so that neither pairs up with the other's next call.
func TestWrappersShareAWrongNumberOfParts(t *testing.T) {
	everyWrapper(t, false, func(rank int, w wrapper) {
		for _, n := range []int{1, 4} {
			bad, ok := w.with("parts", func(t reflect.Type) reflect.Value { return reflect.MakeSlice(t, []int{2, n}[rank], 4) })
			if ok && bad.call() == nil {
				t.Errorf("%s succeeded on rank %d, though rank 1 gave %d parts", w.name, rank, n)
			}
		}
	})
}

func TestWrappersRefuseADestinationInFlight(t *testing.T) {
	everyWrapper(t, false, func(rank int, w wrapper) {
		if !w.nonblocking() || !slices.Contains(w.params, "into") && !slices.Contains(w.params, "buf") {
			return
		}
		first, second := w.start(), w.start()
		first.Cancel()
		second.Cancel()
		if err := waited(second); rank == 1 {
			w.refused(t, "a destination in flight", err, mpi.ErrBuffer)
		}
		first.Wait()
	})
}

// A wrapper that copies or decodes still sees memory that a pending receive has.
func TestBlockingWrappersRefuseMemoryInFlight(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		b, c := must(NewBuffers(world)), must(NewCoded(world))
		var got Note
		parts := []Row{make(Row, 1), make(Row, 1)}
		pending := []*mpi.Request{c.IrecvMessage(&got, 0), b.IrecvKeyed(parts[1], 0, 0)}

		wantError(t, failure(c.RecvMessageInto(&got, 0)), mpi.ErrBuffer, "Coded.IrecvMessage")
		wantError(t, failure(c.SendrecvMessageInto(Note{}, mpi.ProcNull, &got, 0)), mpi.ErrBuffer)
		wantError(t, c.AllreduceAllreduceInto(Note{}, &got), mpi.ErrBuffer)
		wantError(t, c.BcastBcastInto(&got, 0), mpi.ErrBuffer)
		wantError(t, failure(b.AlltoallAlltoall(parts)), mpi.ErrBuffer, "Buffers.IrecvKeyed")
		for _, r := range pending {
			r.Cancel()
			r.Wait()
		}
		return nil
	})
}
