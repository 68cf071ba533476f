package command

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
)

// printIdentity answers go vet's -V=full with a hash of the program, which keys vet's cache.
func printIdentity(w io.Writer) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.Open(path)
	if err != nil {
		return err
	}
	defer program.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, program); err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "mpivet version devel buildID=%x\n", hash.Sum(nil))
	return err
}

// printVetFlags answers go vet's -flags with those that it should pass on.
func (o *options) printVetFlags(w io.Writer) error {
	type vetFlag struct {
		Name, Usage string
		Bool        bool
	}
	var list []vetFlag
	o.flags.VisitAll(func(f *flag.Flag) {
		if o.forChecks(f) || slices.Contains([]string{"json", "diff", "deps", "unit.all", "unit.own"}, f.Name) {
			value, ok := f.Value.(interface{ IsBoolFlag() bool })
			list = append(list, vetFlag{f.Name, f.Usage, ok && value.IsBoolFlag()})
		}
	})
	return json.NewEncoder(w).Encode(list)
}
