package command

import (
	"encoding/json"
	"flag"
	"io"
	"slices"
	"strings"
)

// printVetFlags answers go vet's -flags with those that it should pass on.
func (o *options) printVetFlags(w io.Writer) error {
	type vetFlag struct {
		Name, Usage string
		Bool        bool
	}
	var list []vetFlag
	o.flags.VisitAll(func(f *flag.Flag) {
		if o.forChecks(f) || strings.HasPrefix(f.Name, "unit.") || slices.Contains([]string{"json", "diff", "deps"}, f.Name) {
			value, ok := f.Value.(interface{ IsBoolFlag() bool })
			list = append(list, vetFlag{f.Name, f.Usage, ok && value.IsBoolFlag()})
		}
	})
	return json.NewEncoder(w).Encode(list)
}
