//go:build integration

package drivers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/gotooltest"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mpivet/mpivet/internal/testenv"
)

// TestScripts runs the real checks in modules such as users have. The tests of
// package vet/command cover each flag, with toy checks.
func TestScripts(t *testing.T) {
	tool := mpivet(t)
	modCache := strings.TrimSpace(testenv.Go(t, ".", "env", "GOMODCACHE"))
	params := testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("TOOL", tool)
			env.Setenv("ROOT", testenv.Root())
			env.Setenv("PATH", filepath.Dir(tool)+string(filepath.ListSeparator)+env.Getenv("PATH"))
			env.Setenv("GOMODCACHE", modCache)
			env.Setenv("GOFLAGS", os.Getenv("GOFLAGS")) // so that it shares compiled packages
			return testenv.InitModule(env.WorkDir, "app")
		},
	}
	if err := gotooltest.Setup(&params); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, params)
}
