//go:build integration

// Package drivers tests the real checks under real hosts: go vet, gopls and golangci-lint.
package drivers

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

// binDir holds the programs, each built once and only if a test asks for it.
var binDir string

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "mpivet-drivers-"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

var (
	mpivet      = builtBy("mpivet", "go", "install", "./cmd/mpivet")
	golangci    = builtBy("golangci-lint", "bash", "-c", `scripts/build-golangci-lint "$GOBIN/golangci-lint"`)
	mpivetGopls = builtBy("mpivet-gopls", "go", "run", "./cmd/mpivet", "gopls", "install")
	stockGopls  = builtBy("gopls", "go", "install", "golang.org/x/tools/gopls@v0.23.0")
)

// builtBy returns a function that gives the path of a program, which command puts into GOBIN.
func builtBy(name string, command ...string) func(testing.TB) string {
	build := sync.OnceValue(func() error {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir = testenv.Root()
		cmd.Env = append(cmd.Environ(), "GOBIN="+binDir)
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%v: %w\n%s", cmd, err, out)
		}
		return nil
	})
	return func(t testing.TB) string {
		t.Helper()
		if err := build(); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(binDir, name)
	}
}

func readFile(t testing.TB, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func writeFile(t testing.TB, file, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}
