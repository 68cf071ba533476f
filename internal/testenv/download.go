package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// Gonum is the version of gonum that the applications in testdata use.
const Gonum = "gonum.org/v1/gonum@v0.17.0"

// NeedModule downloads a module that the project doesn't require, given as PATH@VERSION, or calls Unavailable.
func NeedModule(t testing.TB, module string) {
	t.Helper()
	download := exec.Command("go", "mod", "download", module)
	download.Dir = os.TempDir() // outside the project, whose go.sum must not change
	if out, err := download.CombinedOutput(); err != nil {
		Unavailable(t, "needs %s: %v\n%s", module, err, out)
	}
}

// Require makes the scratch module in dir require another, given as PATH@VERSION.
func Require(dir, module string) error {
	for _, args := range [][]string{{"mod", "edit", "-require=" + module}, {"list", "-mod=mod", "-deps", "-test", "./..."}} {
		cmd := exec.Command("go", args...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("requiring %s: %w\n%s", module, err, out)
		}
	}
	return nil
}
