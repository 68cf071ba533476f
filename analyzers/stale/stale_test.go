package stale_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/stale"
	"github.com/mpivet/mpivet/internal/scopes"
)

const source = `package p

type real = float64

type Summary struct {
	Name string ` + "`json:\"name\"`" + `
	Mean real
}

func pick(a, b Summary) Summary { return a }

//mpi:scope Halo
type halo struct {
	// Face is a layer.
	Face   []float64 ` + "`mpi:\"message\"`" + `
	Report Summary ` + "`mpi:\"reduce,op=pick\"`" + `
}
`

// check type-checks the files, whatever their errors, as gopls does.
func check(t *testing.T, texts ...string) *analysis.Pass {
	t.Helper()
	pass := &analysis.Pass{
		Analyzer:  stale.Analyzer,
		Fset:      token.NewFileSet(),
		TypesInfo: &types.Info{Defs: map[*ast.Ident]types.Object{}, Scopes: map[ast.Node]*types.Scope{}},
	}
	for i, text := range texts {
		file, err := parser.ParseFile(pass.Fset, fmt.Sprint(i), text, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		pass.Files = append(pass.Files, file)
	}
	pass.Pkg, _ = (&types.Config{Error: func(error) {}}).Check("p", pass.Fset, pass.Files, pass.TypesInfo)
	return pass
}

func TestEdits(t *testing.T) {
	pass := check(t, source)
	declared, faults := scopes.Read(pass.Fset, pass.Files, pass.Pkg, pass.TypesInfo)
	if len(declared) != 1 {
		t.Fatal(faults)
	}
	generated := fmt.Sprintf("%s\n\npackage p\n\n%sHalo %s\ntype Halo struct{}\n", scopes.Header, scopes.StampPrefix, declared[0].Fingerprint())

	const changed = "0:13: scope Halo, or a type that it sends, has changed"
	for _, test := range []struct {
		name, old, new string
		want           []string
	}{
		{"nothing", "", "", nil},
		{"line ends", "\n", "\r\n", nil},
		{"another package's tag", `json:"name"`, `json:"title"`, nil},
		{"a function's body", "return a", "return b", nil},
		{"a type that does not compile", "Mean real", "Mean undefined", nil},
		{"a field's type", "[]float64", "[]float32", []string{changed}},
		{"a field's tag", `"message"`, `"message,keyed"`, []string{changed}},
		{"a field's comment", "a layer", "one layer", []string{changed}},
		{"a nested field", "Mean real", "Mean, Max real", []string{changed}},
		{"an alias", "= float64", "= float32", []string{changed}},
		{"a new marshaler", "func pick", "func (Summary) MarshalBinary() ([]byte, error); func (*Summary) UnmarshalBinary([]byte) error; func pick", []string{changed}},
		{"a misspelt tag", `"message"`, `"mesage"`, []string{`0:15: field Face of scope Halo: unknown kind "mesage"`}},
		{"the name", "scope Halo", "scope Ring", []string{"0:13: scope Ring has no generated wrappers", "1:5: no struct is marked //mpi:scope Halo"}},
		{"an ignored change", "Halo\ntype halo struct {", "Halo\n//mpivet:ignore stale frozen\ntype halo struct { N int `mpi:\"bcast\"`", nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			pass := check(t, strings.ReplaceAll(source, test.old, test.new), generated)
			var got []string
			pass.Report = func(d analysis.Diagnostic) {
				at := pass.Fset.Position(d.Pos)
				got = append(got, fmt.Sprintf("%s:%d: %s", at.Filename, at.Line, d.Message))
			}
			if _, err := stale.Analyzer.Run(pass); err != nil {
				t.Fatal(err)
			}
			if len(got) != len(test.want) {
				t.Fatalf("got %q, want %q", got, test.want)
			}
			for i, want := range test.want {
				if !strings.HasPrefix(got[i], want) {
					t.Errorf("got %q, want %q", got[i], want)
				}
			}
		})
	}
}
