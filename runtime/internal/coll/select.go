package coll

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// Variable is the environment variable that holds the argument of Select.
const Variable = "MPIVET_COLLECTIVES"

// Select returns the algorithms that a setting allows. "a,b" allows only a and b
// for their collectives and leaves other collectives alone; "^a,b" allows all
// but those. A name without its collective, such as "tree", stands for every
// algorithm of that name.
func Select(setting string) (Algorithms, error) {
	list, exclude := strings.CutPrefix(strings.TrimSpace(setting), "^")
	named, err := parseNames(list)
	if err != nil {
		return Algorithms{}, fmt.Errorf("%w: %s=%s: %v", errs.ErrArgument, Variable, setting, err)
	}
	var as Algorithms
	for _, f := range families {
		members := uint64(1)<<(f.last+1) - 1<<f.first
		if exclude {
			as.excluded |= members & named
		} else if members&named != 0 {
			as.excluded |= members &^ named
		}
		if general := f.general(); !slices.ContainsFunc(general, as.has) {
			return Algorithms{}, fmt.Errorf("%w: %s=%s leaves some calls with no algorithm; allow one of %s",
				errs.ErrArgument, Variable, setting, names(general))
		}
	}
	return as, nil
}

// parseNames returns a bit for each algorithm in a list.
func parseNames(list string) (named uint64, err error) {
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		var matches uint64
		var all []algorithm
		for a := range algorithm(len(table)) {
			if table[a].name == name || strings.HasSuffix(table[a].name, "."+name) {
				matches |= 1 << a
			}
			all = append(all, a)
		}
		if matches == 0 {
			return 0, fmt.Errorf("unknown algorithm %q; the valid ones are %s", name, names(all))
		}
		named |= matches
	}
	return named, nil
}

// general returns the algorithms that can run any call.
func (f family) general() (list []algorithm) {
	for a := f.first; a <= f.last; a++ {
		if table[a].can == nil {
			list = append(list, a)
		}
	}
	return list
}

func names(list []algorithm) string {
	var text []string
	for _, a := range list {
		text = append(text, table[a].name)
	}
	return strings.Join(text, ", ")
}
