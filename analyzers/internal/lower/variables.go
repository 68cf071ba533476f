package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// mutable lists the variables and fields that may change after they are set up:
// those whose address is used for more than a load, outside init and outside
// the function that allocates the struct.
func (l *lowerer) mutable() []string {
	names := map[string]bool{}
	var operands []*ir.Value
	for _, fn := range l.queue {
		isInit := fn.Signature.Recv() == nil && (fn.Name() == "init" || strings.HasPrefix(fn.Name(), "init#"))
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				if _, isLoad := instr.(*ir.Load); isLoad || isInit {
					continue
				}
				operands = instr.Operands(operands[:0])
				for _, op := range operands {
					if name := placeName(*op); name != "" {
						names[name] = true
					}
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func placeName(addr ir.Value) string {
	switch addr := addr.(type) {
	case *ir.Global:
		return globalName(addr)
	case *ir.FieldAddr:
		if _, fresh := addr.X.(*ir.Alloc); !fresh && namedOf(addr.X.Type()) != nil {
			return fmt.Sprint(typeName(namedOf(addr.X.Type())), ".", addr.Field)
		}
	}
	return ""
}

// preset lists the variables under go:embed, and the strings that no code sets, which only the linker can.
func (l *lowerer) preset() (names []string) {
	for _, file := range l.pass.Files {
		for _, decl := range file.Decls {
			decl, ok := decl.(*ast.GenDecl)
			if !ok || decl.Tok != token.VAR {
				continue
			}
			for _, spec := range decl.Specs {
				spec := spec.(*ast.ValueSpec)
				for _, name := range spec.Names {
					obj, qualified := l.pass.TypesInfo.Defs[name], code.Qualify(l.pkg.Path, name.Name)
					unset := obj != nil && numOf(obj.Type()) == code.String && spec.Values == nil && !slices.Contains(l.pkg.Mutable, qualified)
					if unset || embeds(decl.Doc) || embeds(spec.Doc) {
						names = append(names, qualified)
					}
				}
			}
		}
	}
	return names
}

func embeds(doc *ast.CommentGroup) bool {
	return doc != nil && slices.ContainsFunc(doc.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//go:embed") })
}
