package mpigo

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/internal/version"
)

// A program is what every rank runs.
type program struct {
	name    string   // as the user wrote it
	binary  string   // empty until the sources are built
	sources []string // arguments of go build; nil for a binary
	dir     string   // where go build runs
	args    []string
}

// findProgram decides what the command line names. What is in the current folder comes
// before the PATH, and the PATH before import paths.
func findProgram(o *options) (*program, error) {
	name := o.command[0]
	p := &program{name: name, args: o.command[1:]}
	info, statErr := os.Stat(name)
	isPath := filepath.IsAbs(name) || strings.HasPrefix(name, ".")
	switch {
	case statErr == nil && info.IsDir():
		// Paths in build flags start from the current folder, which is left only for another module.
		if folder, _ := filepath.Abs(name); moduleOf(folder) == moduleOf(".") {
			p.sources = []string{folder}
		} else {
			p.dir, p.sources = name, []string{"."}
		}
		return p, nil
	case strings.HasSuffix(name, ".go"):
		n := 1
		for n < len(o.command) && strings.HasSuffix(o.command[n], ".go") {
			n++
		}
		p.sources, p.args = o.command[:n], o.command[n:]
		return p, nil
	case statErr == nil && filepath.Base(name) == name:
		name = "." + string(filepath.Separator) + name
	}
	var err error
	p.binary, err = exec.LookPath(name)
	switch {
	case err == nil && o.build != nil:
		name, _, _ := strings.Cut(o.build[0], "=")
		return nil, fmt.Errorf("%s is already built, so %s can't apply", p.name, name)
	case err == nil:
		return p, nil
	case statErr == nil:
		return nil, fmt.Errorf("%s is not an executable file", p.name)
	case isPath && !strings.Contains(name, "..."):
		return nil, fmt.Errorf("%s: no such file or folder", p.name)
	}
	p.binary, p.sources = "", []string{name}
	return p, nil
}

// moduleOf returns the nearest folder from dir upwards that has a go.mod, or else the root.
func moduleOf(dir string) string {
	dir, _ = filepath.Abs(dir)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// build builds the sources in the scratch folder. With an error it returns mpigo's exit code.
func (p *program) build(o *options, g *group, scratch string, signals <-chan os.Signal) (int, error) {
	// Given a folder, go build names the binary as go run would, and refuses a library.
	bin := filepath.Join(scratch, "bin") + string(filepath.Separator)
	args := []string{"build", "-o", bin, "-buildvcs=false"}
	if o.debug != nil {
		args = append(args, withoutOptimisation)
	}
	cmd := exec.Command("go", slices.Concat(args, o.build, p.sources)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.dir, os.Stderr, os.Stderr
	cmd.Env = append(cmd.Environ(), "GOTMPDIR="+scratch)
	if err := g.start(cmd); err != nil {
		return exitNoProgram, fmt.Errorf("%s is not a binary, and building it needs Go: %w", p.name, err)
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case sig := <-signals:
			if g.isRequestToEnd(sig) {
				g.kill()
				<-done
				return signalCode(sig), fmt.Errorf("%v while building %s", sig, p.name)
			}
		case err := <-done:
			if err != nil {
				return exitFailure, fmt.Errorf("%s is neither a binary nor a main package that builds", p.name)
			}
			return exitFailure, p.findBinary(bin)
		}
	}
}

func (p *program) findBinary(bin string) error {
	built, err := os.ReadDir(bin)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if len(built) != 1 {
		return fmt.Errorf("%s matches %d main packages; name one", p.name, len(built))
	}
	p.binary = filepath.Join(bin, built[0].Name())
	return nil
}

// usesRuntime reports whether the binary is known to be an MPI program, as opposed to
// a script that may start one or a tool such as hostname.
func (p *program) usesRuntime() bool {
	info, err := buildinfo.ReadFile(p.binary)
	return err == nil && slices.ContainsFunc(append(info.Deps, &info.Main), func(m *debug.Module) bool {
		return m.Path == version.Module
	})
}
