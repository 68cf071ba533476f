package calls

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// WrapperPrefix starts the directive by which a generated function says which call it stands for.
const WrapperPrefix = "//mpi:call "

// scopeRows are the calls that only scopes have.
var scopeRows = map[string]Call{
	"Comm":    {Kind: PlainComm},
	"RecvAny": {Kind: Transfer},
}

// A Scope holds what a directive says about a generated scope as a whole.
type Scope struct {
	// Cases are the messages that a receive of any field can return.
	Cases []Case
	// Travels lists those of a constructor's type parameters whose values are sent.
	Travels []int
	// Custom spells the types that a constructor has the user's codecs for.
	Custom []string
}

// A Case is the type in which a receive of any field returns the messages of one.
type Case struct {
	Field, Type string
	Index       int32 // of the type, in the table of the scope's package
}

// AnyField reports whether the call receives the next message of any field.
func (c *Call) AnyField() bool { return c.Scope != nil && c.Scope.Cases != nil }

// ParseWrapper reads a directive such as "//mpi:call Irecv field=Face recv=buf source=source"
// on the function name. Its params start with the receiver, if it has one.
func ParseWrapper(directive, name string, params []string) (*Call, error) {
	words := append(strings.Fields(strings.TrimPrefix(directive, WrapperPrefix)), "")
	c, ok := scopeRows[words[0]]
	if plain := cmp.Or(Lookup(Runtime+".Comm."+words[0]), Lookup(Runtime+"."+words[0])); plain != nil {
		c = *plain
	} else if !ok {
		return nil, fmt.Errorf("%s names no call of the runtime", directive)
	}
	c.Name, c.Typed, c.Uneven, c.Args = name, true, true, [numRoles]int8{}
	for _, word := range words[1 : len(words)-1] {
		key, value, _ := strings.Cut(word, "=")
		if key == "field" {
			c.Field = value
			continue
		}
		if key == "builtin" {
			c.Builtin = value
			continue
		}
		if c.setScope(key, value) {
			continue
		}
		arg := slices.Index(params, value)
		if roleNames[key] == nil || arg < 1 && value != "result" {
			return nil, fmt.Errorf("%s: %s is not a role and a parameter", directive, word)
		}
		for _, role := range roleNames[key] {
			c.Args[role] = int8(arg) // InResult if it is no parameter
		}
	}
	return &c, nil
}

// setScope reports whether a word of a directive is about the scope, and if so notes it.
func (c *Call) setScope(key, value string) bool {
	var s Scope
	if c.Scope != nil {
		s = *c.Scope
	}
	switch index, err := strconv.Atoi(value); {
	case key == "case":
		field, typ, _ := strings.Cut(value, ":")
		s.Cases = append(s.Cases, Case{Field: field, Type: typ})
	case key == "travels" && err == nil:
		s.Travels = append(s.Travels, index)
	case key == "codec":
		s.Custom = append(s.Custom, value)
	default:
		return false
	}
	c.Scope = &s
	return true
}
