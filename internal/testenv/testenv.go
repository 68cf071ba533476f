// Package testenv gives tests the project's commands, outside programs and scratch modules.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// ModulePath is the import path of this module.
const ModulePath = "github.com/mpivet/mpivet"

// Root returns the folder that holds the project's go.mod.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// LoopbackMPI holds the variables that let Open MPI run in a container, and keep it and MPICH off the network.
var LoopbackMPI = []string{
	"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
	"OMPI_MCA_oob_tcp_if_include=lo", "OMPI_MCA_btl_tcp_if_include=lo", "UCX_TLS=self,sm",
}

// Unavailable skips the test for the given reason, or fails it in CI, where nothing may be missing.
func Unavailable(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Need returns the path of an outside program, or calls Unavailable.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Unavailable(t, "needs %s on the PATH", program)
	}
	return path
}

// Go runs the go command in dir and returns its output. An error fails the test.
func Go(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %q in %s: %v\n%s", args, dir, err, out)
	}
	return string(out)
}

// Build builds a main package of the project, such as "./cmd/mpigo", and returns the binary's path.
func Build(t testing.TB, pkg string, flags ...string) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), filepath.Base(pkg))
	Go(t, Root(), append(append([]string{"build", "-o", binary}, flags...), pkg)...)
	return binary
}

// Module makes a user's module that requires this checkout, with a copy of the
// folder src in it unless src is empty, and returns the module's folder.
func Module(t testing.TB, name, src string) string {
	t.Helper()
	dir := t.TempDir()
	if src != "" {
		if err := os.CopyFS(dir, os.DirFS(src)); err != nil {
			t.Fatal(err)
		}
	}
	if err := InitModule(dir, name); err != nil {
		t.Fatal(err)
	}
	return dir
}

// InitModule writes a go.mod and a go.sum that require this checkout. They repeat
// the project's own requirements, so that the module builds with no download.
func InitModule(dir, name string) error {
	for _, file := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(Root(), file))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, file), data, 0o666); err != nil {
			return err
		}
	}
	edit := exec.Command("go", "mod", "edit", "-module="+name,
		"-require="+ModulePath+"@v0.0.0", "-replace="+ModulePath+"="+Root())
	edit.Dir = dir
	if out, err := edit.CombinedOutput(); err != nil {
		return fmt.Errorf("go mod edit: %w\n%s", err, out)
	}
	return nil
}
