// Package component reads the settings that pick among transports or algorithms.
package component

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// Select returns the names that a setting allows, in the order of valid. The value "a,b"
// allows only those, "^a,b" allows all others, and an empty one allows all. Errors name the
// variable, list the valid names and wrap ErrArgument.
func Select(variable, value string, valid []string) ([]string, error) {
	list, exclude := strings.CutPrefix(strings.TrimSpace(value), "^")
	if list == "" && !exclude {
		return valid, nil
	}
	var named []string
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		if exclude {
			name = strings.TrimPrefix(name, "^")
		}
		if !slices.Contains(valid, name) {
			problem := fmt.Sprintf("%q is unknown", name)
			if strings.HasPrefix(name, "^") {
				problem = "^ goes at the start, and excludes the whole list"
			}
			return nil, fmt.Errorf("%w: %s=%s: %s; the valid names are %s",
				errs.ErrArgument, variable, value, problem, strings.Join(valid, ", "))
		}
		named = append(named, name)
	}
	return slices.DeleteFunc(slices.Clone(valid), func(name string) bool {
		return slices.Contains(named, name) == exclude
	}), nil
}
