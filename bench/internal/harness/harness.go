// Package harness is what the benchmarks share: a folder to work in, the C
// libraries that they compare with, a way to run commands, and the median.
package harness

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/internal/testenv"
)

// Main parses the flags, and runs a benchmark in a folder that it then removes.
func Main(name string, benchmark func(dir string) error) {
	log.SetFlags(0)
	log.SetPrefix(name + ": ")
	flag.Parse()
	dir, err := os.MkdirTemp("", "mpivet-bench-"+name)
	if err != nil {
		log.Fatal(err)
	}
	err = benchmark(dir)
	os.RemoveAll(dir)
	if err != nil {
		log.Fatal(err)
	}
}

// A Library is Debian's build of an MPI library for C.
type Library struct {
	Name     string
	Compiler string
	Launcher []string // to be followed by -n
}

// The peers. Under [Run], their traffic stays on loopback.
var (
	OpenMPI = Library{"Open MPI", "mpicc.openmpi", []string{"mpirun.openmpi"}}
	MPICH   = Library{"MPICH", "mpicc.mpich", []string{"mpiexec.mpich", "-hosts", "127.0.0.1"}}
)

// Launch returns the command that starts the library's launcher with args.
func (l Library) Launch(args ...string) []string { return slices.Concat(l.Launcher, args) }

// Run runs a command in the project's root and returns its standard output.
// To set variables, start the command with "env".
func Run(command ...string) (string, error) { return RunIn(testenv.Root(), command...) }

// RunIn is Run in another folder.
func RunIn(dir string, command ...string) (string, error) {
	cmd := exec.Command(command[0], command[1:]...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), testenv.LoopbackMPI...)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", strings.Join(command, " "), err, out, &stderr)
	}
	return string(out), nil
}

// RunAll runs commands in order, as Run does, until one fails.
func RunAll(commands ...[]string) error {
	for _, command := range commands {
		if _, err := Run(command...); err != nil {
			return err
		}
	}
	return nil
}

// Median returns the middle one of some samples, or the upper of the two.
func Median[T cmp.Ordered](samples []T) T {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}
