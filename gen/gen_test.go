package gen_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mpivet/mpivet/gen"
	"github.com/mpivet/mpivet/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"mpigen": func() { os.Exit(gen.Main(os.Args[1:], os.Stdout, os.Stderr)) },
	})
}

// golden lists the packages whose generated files are the golden output. After a change
// to the generator, update them by running mpigen on these, in this folder.
var golden = []string{
	"./...", "../examples/...", "../runtime/scope",
	"../analyzers/testdata/scopes/wire", "../analyzers/scope/testdata/fix", "../analyzers/scope/testdata/unreached",
}

func TestGolden(t *testing.T) {
	t.Parallel()
	var output strings.Builder
	if code := gen.Main(append([]string{"-check"}, golden...), &output, &output); code != 0 || output.Len() > 0 {
		t.Errorf("exit code %d:\n%s", code, &output)
	}
}

func TestScripts(t *testing.T) {
	t.Parallel()
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS"}
	values := strings.Split(testenv.Go(t, ".", append([]string{"env"}, names...)...), "\n")
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			for i, name := range names {
				env.Setenv(name, values[i])
			}
			return testenv.InitModule(env.WorkDir, "example.com/m")
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// edit FILE OLD NEW replaces text in a file.
			"edit": func(ts *testscript.TestScript, _ bool, args []string) {
				text := ts.ReadFile(args[0])
				if !strings.Contains(text, args[1]) {
					ts.Fatalf("%s does not contain %q", args[0], args[1])
				}
				escapes := strings.NewReplacer(`\n`, "\n", `\uFEFF`, "\uFEFF")
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], escapes.Replace(args[2]))), 0o666))
			},
			// crlf FILE gives a file the line ends of Windows.
			"crlf": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")), 0o666))
			},
		},
	})
}
