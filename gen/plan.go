package gen

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/gen/internal/emit"
	"github.com/mpivet/mpivet/internal/scopes"
)

// A change brings one file up to date.
type change struct {
	path     string
	old, new []byte // nil where the file is missing, or must go
}

// plan returns the changes that the folder needs.
func (f *folder) plan() ([]change, error) {
	if err := f.clashes(); err != nil {
		return nil, err
	}
	outputs := map[string][]*source{}
	for _, s := range f.sources {
		if len(s.scopes) > 0 {
			path := filepath.Join(f.dir, f.outputName(s))
			outputs[path] = append(outputs[path], s)
		}
	}
	var changes []change
	for _, path := range slices.Sorted(maps.Keys(outputs)) {
		text, err := f.render(path, outputs[path])
		if err != nil {
			return nil, err
		}
		old, ours := f.generated[path]
		if _, err := os.Lstat(path); !ours && !slices.Contains(f.remnants, path) && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: mpigen did not generate this file, and will not overwrite it; rename it, or choose another name with -output", short(path))
		}
		// A checkout may have changed the line ends.
		if old = bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")); !bytes.Equal(old, text) {
			changes = append(changes, change{path, old, text})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(f.generated)) {
		if outputs[path] == nil && !f.belongsToSkipped(path) {
			changes = append(changes, change{path, f.generated[path], nil})
		}
	}
	return changes, nil
}

// belongsToSkipped reports whether path is the output of a source that no build included.
func (f *folder) belongsToSkipped(path string) bool {
	return slices.ContainsFunc(f.sources, func(s *source) bool { return s.pkg == nil && f.outputName(s) == filepath.Base(path) })
}

// outputName names the file for a source's wrappers, so that the same builds include both.
func (f *folder) outputName(s *source) string {
	stem, suffix := splitName(s.path)
	if f.output == "" {
		return stem + "_mpi" + suffix
	}
	stem, _ = splitName(f.output)
	isExternal := func(s *source) bool { return s.isTest() && strings.HasSuffix(s.pkgName, "_test") }
	if isExternal(s) && slices.ContainsFunc(f.sources, func(t *source) bool { return t.isTest() && !isExternal(t) }) {
		stem += "_x" // a file holds one package
	}
	return stem + suffix
}

func (f *folder) render(path string, sources []*source) ([]byte, error) {
	first := sources[0]
	if _, suffix := splitName(f.output); f.output != "" && suffix != ".go" && filepath.Base(path) != f.output && !first.isTest() {
		return nil, fmt.Errorf("%s: -output %s would be left out of builds that have this file; drop its suffix %s",
			short(first.path), f.output, strings.TrimSuffix(suffix, ".go"))
	}
	file := emit.File{BuildLine: first.buildLine, Taken: f.taken}
	for _, s := range sources {
		if s.buildLine != first.buildLine {
			return nil, fmt.Errorf("%s: its //go:build line differs from that of %s, so their wrappers can't share %s; drop -output",
				short(s.path), short(first.path), short(path))
		}
		file.Scopes = append(file.Scopes, s.scopes...)
	}
	text, err := file.Source()
	if fault, ok := errors.AsType[*scopes.Error](err); ok {
		return nil, first.locate(fault)
	} else if err != nil {
		return nil, fmt.Errorf("mpigen: internal error in %s: %w", short(path), err)
	}
	return text, nil
}
