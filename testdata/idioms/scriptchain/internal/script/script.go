// Package script interprets an input script in the manner of LAMMPS.
package script

import (
	"fmt"
	"os"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Commands maps a command to its action on one argument.
type Commands map[string]func(arg string) error

// Run reads the script on rank 0, and has all ranks carry it out line by line.
func Run(c *mpi.Comm, path string, commands Commands) error {
	var lines []string
	var err error
	if c.Rank() == 0 {
		var data []byte
		data, err = os.ReadFile(path)
		lines = strings.Split(string(data), "\n")
	}
	if err := c.Agree(err); err != nil {
		return err
	}
	vars := map[string]string{}
	for n := 0; ; n++ {
		line := "quit"
		if n < len(lines) {
			line = lines[n]
		}
		if err := c.Bcast(&line, 0); err != nil {
			return err
		}
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(os.Expand(line, func(name string) string { return vars[name] }))
		switch {
		case len(words) == 0:
		case words[0] == "quit":
			return nil
		case words[0] == "variable" && len(words) == 3:
			vars[words[1]] = words[2]
		case len(words) == 2 && commands[words[0]] != nil:
			if err := commands[words[0]](words[1]); err != nil {
				return fmt.Errorf("%s:%d: %w", path, n+1, err)
			}
		default:
			return fmt.Errorf("%s:%d: illegal command %q", path, n+1, words[0])
		}
	}
}

// Into returns a command that stores its argument.
func Into[T int | float64](dst *T) func(string) error {
	return func(arg string) error {
		_, err := fmt.Sscan(arg, dst)
		return err
	}
}
