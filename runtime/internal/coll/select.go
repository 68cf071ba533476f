package coll

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/internal/settings"
	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// Select returns the algorithms that a setting allows. "a,b" allows only a and b
// for their collectives and leaves other collectives alone; "^a,b" allows all
// but those. A name without its collective, such as "tree", stands for every
// algorithm of that name.
func Select(setting string) (Algorithms, error) {
	list, err := settings.ParseList(setting)
	var named uint64
	if err == nil {
		named, err = parseNames(list.Names)
	}
	if err != nil {
		return Algorithms{}, fmt.Errorf("%w: %s=%s: %v", errs.ErrArgument, settings.Collectives.Name, setting, err)
	}
	var as Algorithms
	for _, f := range families {
		members := uint64(1)<<(f.last+1) - 1<<f.first
		if list.Exclude {
			as.excluded |= members & named
		} else if members&named != 0 {
			as.excluded |= members &^ named
		}
		if general := f.general(); !slices.ContainsFunc(general, as.has) {
			return Algorithms{}, fmt.Errorf("%w: %s=%s leaves some calls with no algorithm; allow one of %s",
				errs.ErrArgument, settings.Collectives.Name, setting, names(general))
		}
	}
	return as, nil
}

// parseNames returns a bit for each algorithm in a list.
func parseNames(list []string) (named uint64, err error) {
	for _, name := range list {
		var matches uint64
		var all []algorithm
		for a := range algorithm(len(table)) {
			if a.name() == name || strings.HasSuffix(a.name(), "."+name) {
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
		text = append(text, a.name())
	}
	return strings.Join(text, ", ")
}
