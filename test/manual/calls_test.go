package manual

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

// The table of C calls names only what the runtime has, and every call on a communicator or a grid.
func TestTableOfCCalls(t *testing.T) {
	api := runtimeAPI(t)
	page := read(t, filepath.Join(testenv.Root(), "docs", "from-c.md"))
	var named []string
	for _, name := range regexp.MustCompile(`\b(mpi|c|r|g|env|message)\.[A-Z]\w*`).FindAllString(page, -1) {
		if named = append(named, name); !slices.Contains(api, name) {
			t.Errorf("the runtime has no %s", name)
		}
	}
	for _, name := range api {
		const forWrappers = "c.Named"
		if (strings.HasPrefix(name, "c.") || strings.HasPrefix(name, "g.")) && name != forWrappers && !slices.Contains(named, name) {
			t.Errorf("docs/from-c.md leaves out %s", name)
		}
	}
}

// runtimeAPI returns the exported names of package mpi, as the page spells them.
func runtimeAPI(t *testing.T) (names []string) {
	variables := map[string]string{"Comm": "c", "Request": "r", "Cart": "g", "Env": "env", "Message": "message"}
	add := func(owner string, name *ast.Ident) {
		if name.IsExported() {
			names = append(names, owner+"."+name.Name)
		}
	}
	for _, file := range glob(t, "runtime/mpi/*.go") {
		syntax, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(syntax, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.TypeSpec:
				add("mpi", n.Name)
			case *ast.ValueSpec:
				for _, name := range n.Names {
					add("mpi", name)
				}
			case *ast.FuncDecl:
				if n.Recv == nil {
					add("mpi", n.Name)
				} else {
					add(variables[strings.TrimPrefix(types.ExprString(n.Recv.List[0].Type), "*")], n.Name)
				}
				return false
			}
			return true
		})
	}
	return names
}
