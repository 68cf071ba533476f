package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A List is a value such as "a,b", which picks those names, or "^a,b", which leaves them out.
type List struct {
	Names   []string
	Exclude bool
}

// ParseList reads a list whose names are separated by commas or spaces. "^a,^b" is "^a,b".
func ParseList(value string) (List, error) {
	var l List
	value, l.Exclude = strings.CutPrefix(strings.TrimSpace(value), "^")
	for _, name := range strings.Fields(strings.ReplaceAll(value, ",", " ")) {
		name, marked := strings.CutPrefix(name, "^")
		if marked && !l.Exclude {
			return l, errors.New("^ goes at the start, and excludes the whole list")
		}
		l.Names = append(l.Names, name)
	}
	return l, nil
}

// Select returns those of the valid names that a list allows, which is all if it is empty.
// Errors name the setting and the valid names.
func (e Entry) Select(value string, valid []string) ([]string, error) {
	l, err := ParseList(value)
	if i := slices.IndexFunc(l.Names, func(name string) bool { return !slices.Contains(valid, name) }); i >= 0 {
		err = fmt.Errorf("%q is unknown", l.Names[i])
	}
	if err != nil {
		return nil, fmt.Errorf("%s=%s: %v; the valid names are %s", e.Name, value, err, strings.Join(valid, ", "))
	}
	return slices.DeleteFunc(slices.Clone(valid), func(name string) bool {
		return len(l.Names) > 0 && slices.Contains(l.Names, name) == l.Exclude
	}), nil
}
