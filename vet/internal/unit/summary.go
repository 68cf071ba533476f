package unit

import (
	"bytes"
	"encoding"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/gcexportdata"

	"github.com/mpivet/mpivet/internal/wire"
)

// A summary is what a package tells its importers, through the file that go vet calls vetx.
// Only this very program reads it, so no version of the go command can make it unreadable.
type summary struct {
	Traits traits
	Types  []byte
	Facts  []storedFact
}

// The traits of a package pass on to all that depend on it.
type traits struct {
	UsesRuntime bool
	ForTest     bool // it is built with test files
}

// A storedFact is decoded only when a check asks for it.
type storedFact struct {
	Kind string
	Data []byte
}

// A storable fact has an encoding of its own, as those of all our checks have.
type storable interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

func (s *summary) describe(c *wire.Coder) {
	wire.Bools(c, &s.Traits.UsesRuntime, &s.Traits.ForTest)
	wire.Bytes(c, &s.Types)
	wire.Slice(c, &s.Facts, func(c *wire.Coder, f *storedFact) {
		wire.String(c, &f.Kind)
		wire.Bytes(c, &f.Data)
	})
}

func kindOf(fact analysis.Fact) string {
	t := reflect.TypeOf(fact).Elem()
	return t.PkgPath() + "." + t.Name()
}

// readSummaries returns the summaries of a package's direct imports, by path.
func readSummaries(cfg *config) (map[string]*summary, error) {
	all := map[string]*summary{}
	for path, file := range cfg.PackageVetx {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		all[path] = new(summary)
		if err := wire.Read(data, all[path].describe); err != nil {
			return nil, fmt.Errorf("reading go vet's record of %s: %w", path, err)
		}
	}
	return all, nil
}

// fact fills in the package's fact of the same type as into, and reports whether there is one.
func (s *summary) fact(into analysis.Fact) bool {
	i := slices.IndexFunc(s.Facts, func(f storedFact) bool { return f.Kind == kindOf(into) })
	if i < 0 {
		return false
	}
	if err := into.(storable).UnmarshalBinary(s.Facts[i].Data); err != nil {
		panic(err) // a pass has no other way to fail here
	}
	return true
}

// setFact keeps the facts sorted, because the file's hash is part of its importers' cache keys.
func (s *summary) setFact(fact analysis.Fact) {
	data, err := fact.(storable).MarshalBinary()
	if err != nil {
		panic(err)
	}
	stored := storedFact{kindOf(fact), data}
	s.Facts = append(slices.DeleteFunc(s.Facts, func(f storedFact) bool { return f.Kind == stored.Kind }), stored)
	slices.SortFunc(s.Facts, func(a, b storedFact) int { return strings.Compare(a.Kind, b.Kind) })
}

func (s *summary) write(file string, pkg *loaded) error {
	var types bytes.Buffer
	if err := gcexportdata.Write(&types, pkg.fset, pkg.types); err != nil {
		return fmt.Errorf("storing the types of %s: %w", pkg.types.Path(), err)
	}
	s.Types = types.Bytes()
	return os.WriteFile(file, wire.Write(s.describe), 0o666)
}
