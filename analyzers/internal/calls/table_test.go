package calls

import (
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// runtimeFuncs returns the exported functions and methods of the runtime, by qualified name.
func runtimeFuncs(t *testing.T) map[string]*types.Func {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedTypes | packages.NeedName}, Runtime, Runtime+"test", Files, Native)
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("loading the runtime: ", err)
	}
	funcs := map[string]*types.Func{}
	for _, pkg := range pkgs {
		for _, name := range pkg.Types.Scope().Names() {
			obj := pkg.Types.Scope().Lookup(name)
			if fn, ok := obj.(*types.Func); ok && fn.Exported() {
				funcs[pkg.PkgPath+"."+name] = fn
			}
			if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj && obj.Exported() {
				for method := range named.Methods() {
					if method.Exported() {
						funcs[pkg.PkgPath+"."+name+"."+method.Name()] = method
					}
				}
			}
		}
	}
	return funcs
}

func TestTableDescribesTheRuntime(t *testing.T) {
	funcs := runtimeFuncs(t)
	for name := range table {
		if funcs[name] == nil {
			t.Errorf("the runtime has no %s", name)
		}
	}
	wantType := map[Role]string{
		Send: "any", Recv: "any", Op: Runtime + ".Op", Label: "string", SendCounts: "[]int", RecvCounts: "[]int",
		Dest: "int", Source: "int", SendTag: "int", RecvTag: "int", Root: "int", Color: "int", Order: "int",
	}
	for name, fn := range funcs {
		call := Lookup(name)
		if call == nil {
			t.Errorf("the table lacks %s", name)
			continue
		}
		for role, want := range wantType {
			i := int(call.Args[role])
			if fn.Signature().Recv() != nil || call.Kind == Describe {
				i--
			}
			if call.Args[role] <= 0 || call.Typed && role == Send || call.Kind == Access && role <= Recv {
				continue
			}
			if got := fn.Signature().Params().At(i).Type().String(); got != want {
				t.Errorf("%s: parameter %d is a %s, but its role needs a %s", name, i, got, want)
			}
		}
		starts := strings.HasSuffix(fn.Signature().Results().String(), ".Request)") && call.Kind != Unfollowed
		if starts != (call.Nonblocking && call.Kind != Probe) {
			t.Errorf("%s: returns a request: %v; nonblocking in the table: %v", name, starts, call.Nonblocking)
		}
	}
}

func TestConstants(t *testing.T) {
	got := [...]int{AnySource, AnyTag, ProcNull, Undefined, MaxTag}
	if want := [...]int{mpi.AnySource, mpi.AnyTag, mpi.ProcNull, mpi.Undefined, mpi.MaxTag}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
