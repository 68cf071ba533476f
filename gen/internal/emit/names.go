package emit

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/internal/scopes"
)

// A Scope is a scope with the names that its package leaves free for it.
type Scope struct {
	*scopes.Scope
	// Omitted holds the optional methods whose names are taken.
	Omitted map[string]bool
	// Types holds the names to use for [MessageTypes].
	Types []string
}

// A Name is that of a generated method.
type Name struct {
	Text string
	// An optional method gives way to another of its name, such as one that the user wrote.
	Optional bool
}

// CommonMethods returns the methods that belong to no field.
func CommonMethods(s *scopes.Scope) []Name {
	names := []Name{{"Rank", false}, {"Size", false}, {"Dup", false}, {"Split", false}, {"WithContext", false}, {"Free", false}, {"Comm", true}}
	if len(s.Messages()) > 0 {
		names = append(names, Name{"Recv", true})
	}
	if hasTransfers(s) {
		names = append(names, Name{"NewExchange", true})
	}
	return names
}

func hasTransfers(s *scopes.Scope) bool {
	return slices.ContainsFunc(s.Messages(), func(f *scopes.Field) bool { return f.Shape != scopes.Coded })
}

// MethodNames returns the names of a field's methods.
func MethodNames(f *scopes.Field) []Name {
	var names []Name
	for _, m := range methodsOf(f) {
		names = append(names, Name{m.name(f), m.optional})
	}
	return names
}

// MessageTypes returns the names of the interface that Recv returns, and of its type for each message.
func MessageTypes(s *scopes.Scope) []string {
	var names []string
	for _, f := range s.Messages() {
		names = append(names, s.Name+f.Name())
	}
	if names == nil {
		return nil
	}
	return slices.Insert(names, 0, s.Name+"Message")
}

// Reserved reports whether a wrapper of this name would be hidden inside its own methods.
func Reserved(name string) bool {
	return slices.Contains([]string{"parent", "made", "err", "color", "key", "ctx", "sc"}, name)
}

// Constructor returns the name of the function that makes the scope.
func Constructor(s *scopes.Scope) string {
	if token.IsExported(s.Name) {
		return "New" + s.Name
	}
	return "new" + scopes.Capitalize(s.Name)
}
