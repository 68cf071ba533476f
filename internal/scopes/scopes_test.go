package scopes_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/scopes"
)

const foreign = `package other
type Hidden struct { Shown int; secret string }
type Lock struct { state int32 }
type Outer struct { Done chan int }
func unexported(a, b int) int { return a }
`

type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) { return i[path], nil }

// read reads a file's declarations, in which ' stands for a backquote.
func read(t *testing.T, decls string) ([]*scopes.Scope, string) {
	t.Helper()
	fset, imports := token.NewFileSet(), importer{"unsafe": types.Unsafe}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Scopes: map[ast.Node]*types.Scope{}}
	check := func(name, text string) []*ast.File {
		file, err := parser.ParseFile(fset, name+".go", text, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		imports[name], _ = (&types.Config{Importer: imports, Error: func(error) {}}).Check(name, fset, []*ast.File{file}, info)
		return []*ast.File{file}
	}
	check("other", foreign)
	files := check("p", `package p; import ("other"; "unsafe")`+"\n"+strings.ReplaceAll(decls, "'", "`"))
	all, faults := scopes.Read(fset, files, imports["p"], info)
	var text strings.Builder
	for _, fault := range faults {
		fmt.Fprintf(&text, "%v: %v\n", fset.Position(fault.Pos), fault)
	}
	return all, text.String()
}

const helpers = `
type Job struct { Items []Item }
type Item struct { Run func() }
type Tagged struct { N int 'mpi:"message"' }
type Grow[T any] struct { Next *Grow[[]T] }
type Vec [3]float64
type Point struct { X, Y float64 }
type Text struct { Any any }
func (Text) MarshalText() ([]byte, error)
func (*Text) UnmarshalText([]byte) error
type ByValue struct { Any any }
func (ByValue) MarshalBinary() ([]byte, error)
func (ByValue) UnmarshalBinary([]byte) error
func max(a, b float64) float64
func sum(a, b Point) Point
func Min(a, b int) int
func addVec(a, b Vec) Vec
func join(a, b []int) []int
func concat[E any](a, b []E) []E
func merge[M ~map[K]V, K comparable, V any](a, b M) M
type Set[K comparable] map[K]bool
func (Set[K]) Union(Set[K]) Set[K]
func three(a, b, c int) int
func integer[T ~int](a, b T) T
`

func readField(t *testing.T, field string) ([]*scopes.Scope, string) {
	t.Helper()
	return read(t, "//mpi:scope S\ntype s struct {\n"+field+"\n}"+helpers)
}

func TestFaultyFields(t *testing.T) {
	for field, want := range map[string]string{
		`F chan int 'mpi:"message"'`:                "F is a channel (chan int)",
		`F map[string]any 'mpi:"message"'`:          "F[k] is an interface (any)",
		`F map[any]int 'mpi:"message"'`:             "F's key is an interface (any)",
		`F struct{ N int 'mpi:-' } 'mpi:"message"'`: `only mpi:"-" has a meaning`,
		`F []int 'mpi:"scan,op=concat[bool]"'`:      "but must be a func(a, b []int) []int",
		`F []int 'mpi:"scan,op=concat[nothing]"'`:   "[nothing] is not a list of types",
		`F *Job 'mpi:"bcast"'`:                      `F.Items[i].Run (p.go:7) is a function (func()), which exists only inside one process; send plain data instead, or tag Run with mpi:"-"`,
		`F other.Outer 'mpi:"bcast"'`:               "F.Done (other.go:4) is a channel",
		`F []uintptr 'mpi:"bcast"'`:                 "F[i] is an address",
		`F unsafe.Pointer 'mpi:"bcast"'`:            "F is an address",
		`F other.Hidden 'mpi:"message"'`:            "field secret is unexported in package other",
		`F other.Lock 'mpi:"message"'`:              "field state is unexported in package other",
		`F Text 'mpi:"message"'`:                    "is an interface",
		`F ByValue 'mpi:"message"'`:                 "is an interface",
		`F Tagged 'mpi:"message"'`:                  `only mpi:"-" has a meaning`,
		`F Grow[int] 'mpi:"message"'`:               "nested more than 500 deep",
		`F Missing 'mpi:"message"'`:                 "does not compile",
		`F int`:                                     "needs a tag",
		`F int 'mip:"message"'`:                     "has no key mpi",
		`F int 'mpi:message'`:                       "has no key mpi with a quoted value",
		`F int 'mpi:"mesage"'`:                      `unknown kind "mesage"`,
		`F int 'mpi:"-"'`:                           `unknown kind "-"`,
		`F int 'mpi:"message,keyd"'`:                `unknown option "keyd"`,
		`F int 'mpi:"message,bcast"'`:               "two kinds",
		`F int 'mpi:"message" mpi:"bcast"'`:         "more than one mpi tag",
		`F []string 'mpi:"window"'`:                 "a slice of flat values",
		`F int 'mpi:"bcast,keyed"'`:                 "only a message can be keyed",
		`F int 'mpi:"gather,op=sum"'`:               "only reduce, allreduce, scan, exscan and reducescatter take an op",
		`F int 'mpi:"barrier"'`:                     "must be struct{}",
		`F int 'mpi:"scan"'`:                        "scan needs an op",
		`F int 'mpi:"scan,op=sum,op=max"'`:          "more than one op",
		`F int 'mpi:"scan,op=summ"'`:                "op summ is neither a function",
		`F int 'mpi:"scan,op=other.unexported"'`:    "is neither a function",
		`F bool 'mpi:"scan,op=prod"'`:               "op prod works on numbers",
		`F string 'mpi:"scan,op=min"'`:              "op min works on integers and floats",
		`F complex64 'mpi:"scan,op=min"'`:           "op min works on integers and floats",
		`F []float64 'mpi:"scan,op=bitor"'`:         "op bitor works on integers",
		`F [][]int 'mpi:"scan,op=prod"'`:            "not on [][]int",
		`F Point 'mpi:"scan,op=minloc"'`:            "works on mpi.Loc values",
		`F int 'mpi:"scan,op=three"'`:               "must be a func(a, b int) int",
		`F []float32 'mpi:"scan,op=integer"'`:       "must be a func(a, b []float32) []float32 or a func(a, b float32) float32",
		`_ int 'mpi:"message"'`:                     "needs a name",
	} {
		all, got := readField(t, field)
		if all != nil || !strings.HasPrefix(got, "p.go:4:1: field ") || !strings.Contains(got, want) || strings.Count(got, "\n") != 1 {
			t.Errorf("%s\n got: %s\nwant: %s", field, got, want)
		}
	}
}

func TestShapesAndOps(t *testing.T) {
	for _, test := range []struct {
		field   string
		shape   scopes.Shape
		text    string
		builtin string
	}{
		{`F Point 'mpi:"message"'`, scopes.Value, "Point message", ""},
		{`F []byte 'json:"f" mpi: " message , keyed "'`, scopes.Buffer, "[]uint8 message,keyed", ""},
		{`F *Point 'mpi:"message"'`, scopes.Coded, "*Point message", ""},
		{`F []struct{} 'mpi:"message"'`, scopes.Coded, "[]struct{} message", ""},
		{`F struct{} 'mpi:"gather"'`, scopes.Coded, "struct{} gather", ""},
		{`F []Vec 'mpi:"scan, op = Sum"'`, scopes.Buffer, "[]Vec scan,op=sum", "Sum"},
		{`F float64 'mpi:"scan,op=max"'`, scopes.Value, "float64 scan,op=max", "Max"},
		{`F Point 'mpi:"scan,op=sum"'`, scopes.Value, "Point scan,op=sum", ""},
		{`F int 'mpi:"scan,op=Min"'`, scopes.Value, "int scan,op=Min", ""},
		{`F []Vec 'mpi:"scan,op=addVec"'`, scopes.Buffer, "[]Vec scan,op=addVec", ""},
		{`F []int 'mpi:"scan,op=join"'`, scopes.Coded, "[]int scan,op=join", ""},
		{`F [2]int 'mpi:"scan,op=integer"'`, scopes.Value, "[2]int scan,op=integer", ""},
		{`F []string 'mpi:"scan,op=concat"'`, scopes.Coded, "[]string scan,op=concat", ""},
		{`F Set[int] 'mpi:"scan,op=merge"'`, scopes.Coded, "Set[int] scan,op=merge", ""},
		{`F Set[int] 'mpi:"scan,op=merge[Set[int], int]"'`, scopes.Coded, "Set[int] scan,op=merge[Set[int], int]", ""},
		{`F Set[int] 'mpi:"scan,op=Set.Union"'`, scopes.Coded, "Set[int] scan,op=Set.Union", ""},
		{`F error 'mpi:"gather"'`, scopes.Coded, "error gather", ""},
	} {
		all, faults := readField(t, test.field)
		if faults != "" {
			t.Errorf("%s: %s", test.field, faults)
			continue
		}
		f := all[0].Fields[0]
		if f.Shape != test.shape || f.Text() != test.text || f.Op != nil && f.Op.Builtin != test.builtin {
			t.Errorf("%s: got shape %d, text %q and op %+v", test.field, f.Shape, f.Text(), f.Op)
		}
	}
}

func TestGenericFields(t *testing.T) {
	const (
		head = "//mpi:scope S\ntype s[A any, N ~int | ~float64, O ~int | ~string, M interface{ Merge(M) M }] struct {\n"
		tail = "\n}" + helpers
	)
	for field, want := range map[string]scopes.Shape{
		`F A 'mpi:"message"'`:                   scopes.Coded,
		`F []A 'mpi:"allreduce,op=concat"'`:     scopes.Coded,
		`F []A 'mpi:"allreduce,op=concat[A]"'`:  scopes.Coded,
		`F map[O]A 'mpi:"scan,op=merge"'`:       scopes.Coded,
		`F O 'mpi:"exscan,op=max"'`:             scopes.Coded,
		`F M 'mpi:"reduce,op=M.Merge"'`:         scopes.Coded,
		`F [2]N 'mpi:"reducescatter,op=sum"'`:   scopes.Value,
		`F []struct{ X, Y N } 'mpi:"alltoall"'`: scopes.Buffer,
	} {
		if all, faults := read(t, head+field+tail); faults != "" || all[0].Fields[0].Shape != want || !all[0].Fields[0].Generic {
			t.Errorf("%s: want shape %d; %s", field, want, faults)
		}
	}
	for field, want := range map[string]string{
		`F chan A 'mpi:"message"'`:        "F is a channel",
		`F A 'mpi:"allreduce,op=prod"'`:   "narrow the type parameter's constraint",
		`F N 'mpi:"allreduce,op=bitor"'`:  "narrow the type parameter's constraint",
		`F A 'mpi:"allreduce,op=concat"'`: "must be a func(a, b A) A",
	} {
		if _, got := read(t, head+field+tail); !strings.Contains(got, want) {
			t.Errorf("%s\n got: %s\nwant: %s", field, got, want)
		}
	}
}

func TestDirectives(t *testing.T) {
	for decls, want := range map[string]string{
		"// mpi:scope S\ntype s struct{}":                  "",
		"type (\n//mpi:scope S // why\ns struct{}\nt int)": "",
		"//mpi:scpoe S\ntype s struct{}":                   "unknown directive //mpi:scpoe",
		"//mpi:scope\ntype s struct{}":                     "takes one word",
		"//mpi:scope S T\ntype s struct{}":                 "takes one word",
		"//mpi:scope 3D\ntype s struct{}":                  "can't be the name of a type",
		"//mpi:scope error\ntype s struct{}":               "can't be the name of a type",
		"//mpi:scope S\n\ntype s struct{}":                 "must stand directly above",
		"func f() {\n//mpi:scope S\ntype s struct{}\n}":    "must stand directly above",
		"//mpi:scope S\ntype s int":                        "must be declared once, as type s struct",
		"//mpi:scope S\ntype s[T any] struct{}":            "",
		"//mpi:scope S\ntype s[v any] struct{}":            "must start with a capital letter",
		"//mpi:scope S\ntype s struct{ A, A int }":         "does not compile",
	} {
		all, got := read(t, decls)
		if !strings.Contains(got, want) || (want == "") != (len(all) == 1 && all[0].Name == "S" && all[0].Doc == "") {
			t.Errorf("%s\n got: %d scopes, %s\nwant: %s", decls, len(all), got, want)
		}
	}
}

func TestCodecDirectives(t *testing.T) {
	const decls = `
func enc(other.Hidden) ([]byte, error)
func dec([]byte) (other.Hidden, error)
func encInt(int) ([]byte, error)
func decInt([]byte) (int, error)
//mpi:scope S
type s struct { F []other.Hidden 'mpi:"message"' }`
	for directive, want := range map[string]string{
		"//mpi:codec enc dec // why":               "",
		"//mpi:codec enc":                          "takes two words",
		"//mpi:codec enc gone":                     "gone is not a plain function",
		"//mpi:codec dec enc":                      "dec must be a func(T) ([]byte, error)",
		"//mpi:codec enc decInt":                   "decInt must be a func([]byte) (other.Hidden, error)",
		"//mpi:codec encInt decInt":                "int is neither a named type",
		"//mpi:codec enc dec\n//mpi:codec enc dec": "already has a codec, at p.go:2",
	} {
		all, got := read(t, directive+decls)
		if !strings.Contains(got, want) || want == "" && (got != "" || len(all[0].Codecs) != 1) {
			t.Errorf("%s\n got: %s\nwant: %s", directive, got, want)
		}
	}
}

// Each type of a long chain is used twice, so a walk without memory would never end.
func TestSharedTypesAreReadOnce(t *testing.T) {
	decls := "//mpi:scope S\ntype s struct { F T0 'mpi:\"message\"' }\ntype T100 struct { Back *T0 }\n"
	for i := range 100 {
		decls += fmt.Sprintf("type T%d struct { A, B []T%d }\n", i, i+1)
	}
	all, faults := read(t, decls)
	if faults != "" || len(all[0].Named) != 101 || !all[0].Named[50].Cyclic {
		t.Errorf("got %v, %s", all, faults)
	}
}
