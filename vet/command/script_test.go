package command

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/gotooltest"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/tools/txtar"

	"github.com/mpivet/mpivet/vet/internal/toychecks"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"mpivet": func() { os.Exit(run(toychecks.New(), toychecks.Coverage(), os.Args[1:])) },
	})
}

const baseModule = `
-- go.mod --
module app

go 1.26

require github.com/mpivet/mpivet v0.0.0

replace github.com/mpivet/mpivet => ./_mpivet
-- _mpivet/go.mod --
module github.com/mpivet/mpivet
-- _mpivet/runtime/mpi/mpi.go --
package mpi

func Barrier() {}
`

func TestScripts(t *testing.T) { runScripts(t, "testdata/script", func(*testscript.Env) {}) }

func runScripts(t *testing.T, dir string, setUp func(*testscript.Env)) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile("testdata/sarif-schema-2.1.0.json")
	if err != nil {
		t.Fatal(err)
	}
	tool, err := exec.LookPath("mpivet")
	if err != nil {
		t.Fatal(err)
	}
	params := testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TOOL", tool)
			env.Setenv("GOFLAGS", os.Getenv("GOFLAGS")) // so that it shares compiled packages
			base, err := txtar.FS(txtar.Parse([]byte(baseModule)))
			if err != nil {
				return err
			}
			return os.CopyFS(env.WorkDir, base)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":    exits,
			"dos":      saveAsOnWindows,
			"validate": validator(schema),
		},
	}
	if err := gotooltest.Setup(&params); err != nil {
		t.Fatal(err)
	}
	withGo := params.Setup
	params.Setup = func(env *testscript.Env) error {
		defer setUp(env)
		return withGo(env)
	}
	testscript.Run(t, params)
}

// exits CODE PROGRAM ARGS... runs a program that must end with the given code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// dos FILES... gives files a byte order mark and CRLF line endings.
func saveAsOnWindows(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		text := "\uFEFF" + strings.ReplaceAll(ts.ReadFile(file), "\n", "\r\n")
		ts.Check(os.WriteFile(ts.MkAbs(filepath.FromSlash(file)), []byte(text), 0o666))
	}
}

// validate checks the last command's output against the schema.
func validator(schema *jsonschema.Schema) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, _ []string) {
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(ts.ReadFile("stdout")))
		ts.Check(err)
		ts.Check(schema.Validate(log))
	}
}
