// Codec times mpigen's codecs beside tinylib/msgp and encoding/gob, and prints
// the table in docs/performance.md.
//
// The program that it runs is in testdata. It is built in a module of its own,
// so that msgp stays out of the module graph of the project's users.
package main

import (
	"fmt"
	"os"

	"github.com/mpivet/mpivet/bench/internal/harness"
	"github.com/mpivet/mpivet/internal/testenv"
)

const msgp = "github.com/tinylib/msgp@v1.6.5"

func main() { harness.Main("codec", run) }

func run(dir string) error {
	if err := os.CopyFS(dir, os.DirFS(testenv.Root()+"/bench/codec/testdata")); err != nil {
		return err
	}
	// Under this name it may import the harness.
	if err := testenv.InitModule(dir, testenv.ModulePath+"/bench/codec/testdata/module"); err != nil {
		return err
	}
	for _, command := range [][]string{{"go", "get", "-tool", msgp}, {"go", "generate"}, {"go", "run", "."}} {
		out, err := harness.RunIn(dir, command...)
		if err != nil {
			return err
		}
		if command[1] == "run" {
			fmt.Print(out)
		}
	}
	return nil
}
