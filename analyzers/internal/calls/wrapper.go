package calls

import (
	"fmt"
	"slices"
	"strings"
)

// WrapperPrefix starts the directive by which a generated function says which call it stands for.
const WrapperPrefix = "//mpi:call "

// ParseWrapper reads a directive such as "//mpi:call Irecv field=Face recv=buf source=source"
// on the function name. Its params start with the receiver, if it has one.
func ParseWrapper(directive, name string, params []string) (*Call, error) {
	words := strings.Fields(strings.TrimPrefix(directive, WrapperPrefix))
	if len(words) == 0 || Lookup(Runtime+".Comm."+words[0]) == nil {
		return nil, fmt.Errorf("%s names no method of Comm", directive)
	}
	c := *Lookup(Runtime + ".Comm." + words[0])
	c.Name, c.Typed, c.Uneven, c.Args = name, true, true, [numRoles]int8{}
	for _, word := range words[1:] {
		key, value, _ := strings.Cut(word, "=")
		if key == "field" {
			c.Field = value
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
