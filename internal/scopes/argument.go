package scopes

import (
	"go/token"
	"go/types"
	"strings"
)

// CheckArgument says why t can't travel as a type argument of a generic scope, if it can't.
// custom spells the types that the scope has codecs for, as [Codec.TypeName] does.
func CheckArgument(fset *token.FileSet, pkg *types.Package, t types.Type, custom []string) error {
	g := &graph{fset: fset, pkg: pkg, reflected: true, foreign: custom, params: map[*types.TypeParam]bool{}}
	_, err := g.add(types.NewVar(token.NoPos, pkg, g.name(t), t))
	if _, untyped := err.(untypedError); untyped {
		return nil
	}
	return err
}

// TypeName spells the codec's type in one word, alike in all packages.
func (c *Codec) TypeName() string { return typeName(c.Type) }

func typeName(t types.Type) string {
	return strings.ReplaceAll(types.TypeString(Resolve(t), nil), " ", "")
}

// Travels returns the indexes of the type parameters whose values the scope sends.
func (s *Scope) Travels() (indexes []int) {
	for p := range s.TypeParams.TypeParams() {
		if s.sent[p] {
			indexes = append(indexes, p.Index())
		}
	}
	return indexes
}
