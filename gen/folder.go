package gen

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/mpivet/mpivet/gen/internal/emit"
	"github.com/mpivet/mpivet/internal/scopes"
)

// A folder is a package with its tests, in every build configuration.
type folder struct {
	dir       string
	output    string            // the name given by -output, or ""
	sources   []*source         // the files that declare scopes
	generated map[string][]byte // mpigen's files, by path
	remnants  []string          // files with less than a header, as a cut-off write leaves them
	taken     map[string]bool   // the names that the other files declare
}

// A source is a file that declares scopes.
type source struct {
	path      string
	pkgName   string
	buildLine string

	// Set by load.
	pkg    *packages.Package
	scopes []*emit.Scope
}

func (s *source) isTest() bool { return strings.HasSuffix(s.path, "_test.go") }

// findFolders returns the folders that match the patterns and have scopes or earlier output.
func findFolders(opts options) ([]*folder, error) {
	config := &packages.Config{Mode: packages.NeedName | packages.NeedFiles, BuildFlags: tagFlags(opts.tags)}
	pkgs, err := packages.Load(config, opts.patterns...)
	if err != nil {
		return nil, fmt.Errorf("mpigen: %w", err)
	}
	if len(pkgs) == 0 {
		return nil, fmt.Errorf("mpigen: no package matches %s; it must lie in a module", cmp.Or(strings.Join(opts.patterns, " "), "the current folder"))
	}
	var dirs []string
	for _, pkg := range pkgs {
		// Other errors may come from stale output, which must be no obstacle.
		if len(pkg.GoFiles)+len(pkg.IgnoredFiles) == 0 && len(pkg.Errors) > 0 && !hasGoFiles(pkg.Dir) {
			return nil, fmt.Errorf("mpigen: %s", pkg.Errors[0].Msg)
		}
		dirs = append(dirs, pkg.Dir)
	}
	slices.Sort(dirs)
	var folders []*folder
	for _, dir := range slices.Compact(dirs) {
		f, err := readFolder(dir)
		if err != nil {
			return nil, err
		}
		if len(f.sources)+len(f.generated) == 0 {
			continue
		}
		if err := f.setOutput(cmp.Or(opts.output, f.output)); err != nil {
			return nil, err
		}
		folders = append(folders, f)
	}
	return folders, nil
}

func isGoFile(entry os.DirEntry) bool {
	name := entry.Name()
	return !entry.IsDir() && strings.HasSuffix(name, ".go") && name[0] != '.' && name[0] != '_'
}

func hasGoFiles(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, isGoFile)
}

func readFolder(dir string) (*folder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("mpigen: %w", err)
	}
	f := &folder{dir: dir, generated: map[string][]byte{}, taken: map[string]bool{}}
	var errs []error
	for _, entry := range entries {
		if isGoFile(entry) {
			errs = append(errs, f.readFile(filepath.Join(dir, entry.Name())))
		}
	}
	if len(f.sources)+len(f.generated) == 0 {
		return f, nil // whatever is wrong here is not mpigen's business
	}
	return f, errors.Join(errs...)
}

func (f *folder) readFile(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("mpigen: %w", err)
	}
	if hasHeader(text) {
		f.generated[path] = text
		return nil
	}
	if strings.HasPrefix(scopes.Header, string(bytes.Trim(text, "\x00 \t\r\n"))) {
		f.remnants = append(f.remnants, path)
		return nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), short(path), text, parser.ParseComments|parser.SkipObjectResolution)
	buildLine := scopes.BuildLine(file)
	if _, relevant := scopes.Declared(file); relevant || err != nil && bytes.Contains(text, []byte("//mpi:scope")) {
		f.sources = append(f.sources, &source{path: path, pkgName: file.Name.Name, buildLine: buildLine})
	}
	if err != nil && buildLine == ignoreLine {
		return nil
	}
	declaredNames(file, f.taken)
	f.output = cmp.Or(directedOutput(file), f.output)
	return err
}

// directedOutput returns the -output of the file's go:generate line, so that
// mpigen -check ./... expects the same files as go generate writes.
func directedOutput(file *ast.File) string {
	var opts options
	for _, group := range file.Comments {
		for _, c := range group.List {
			d, _ := ast.ParseDirective(c.Pos(), c.Text)
			if d.Tool != "go" || d.Name != "generate" {
				continue
			}
			args, _ := d.ParseArgs()
			var words []string
			for _, arg := range args {
				words = append(words, arg.Arg)
			}
			if i := slices.IndexFunc(words, isMpigen); i >= 0 {
				opts.flags(io.Discard).Parse(words[i+1:]) // go generate reports a bad line
			}
		}
	}
	return opts.output
}

// isMpigen reports whether a word names this command, by itself or by its path and version.
func isMpigen(word string) bool {
	command, _, _ := strings.Cut(path.Base(word), "@")
	return command == "mpigen"
}

// hasHeader reports whether mpigen wrote the file. It needs no more of the file
// to be intact than the comments at the top.
func hasHeader(text []byte) bool {
	for line := range bytes.Lines(bytes.TrimPrefix(text, []byte("\uFEFF"))) {
		if line = bytes.TrimSpace(line); string(line) == scopes.Header {
			return true
		} else if bytes.HasPrefix(line, []byte("package ")) {
			break
		}
	}
	return false
}

func declaredNames(file *ast.File, names map[string]bool) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				names[decl.Name.Name] = true
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names[spec.Name.Name] = true
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						names[name.Name] = true
					}
				}
			}
		}
	}
}

func (f *folder) setOutput(output string) error {
	f.output = ""
	if output == "" {
		return nil
	}
	name := filepath.Base(output)
	if abs, _ := filepath.Abs(output); name != filepath.Clean(output) && filepath.Dir(abs) != f.dir {
		return fmt.Errorf("mpigen: -output %s is not in %s; wrappers belong to the package of their scope", output, f.dir)
	}
	if !strings.HasSuffix(name, ".go") || name[0] == '.' || name[0] == '_' {
		return fmt.Errorf("mpigen: -output %s is not a name that the go command reads as Go source", output)
	}
	f.output = name
	return nil
}
