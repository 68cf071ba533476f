//go:build integration && !go1.27

package command

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mpivet/mpivet/internal/testenv"
)

// Editors and CI machines update Go without rebuilding their tools.
func TestUnderNewerGo(t *testing.T) {
	cmd := exec.Command("go", "env", "GOROOT")
	cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN=go1.27.5")
	out, err := cmd.Output()
	if err != nil {
		testenv.Unavailable(t, "could not fetch a newer Go: %v", err)
	}
	root := strings.TrimSpace(string(out))
	runScripts(t, "testdata/newer", func(env *testscript.Env) {
		env.Setenv("GOROOT", root)
		env.Setenv("PATH", filepath.Join(root, "bin")+string(filepath.ListSeparator)+env.Getenv("PATH"))
	})
}
