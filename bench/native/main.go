// Native times ping-pong over the native transport beside C on the same library, for
// Debian's Open MPI and MPICH, and prints a Markdown table.
//
// Usage:
//
//	go run ./bench/native [-count N]
//
// The programs are those of bench/runtime. They run in turn, and each figure is the median of the turns.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/internal/testenv"
)

var count = flag.Int("count", 7, "the number of turns")

type library struct{ name, compiler, launcher string }

var libraries = []library{
	{"Open MPI", "mpicc.openmpi", "mpirun.openmpi -n 2"},
	{"MPICH", "mpicc.mpich", "mpiexec.mpich -hosts 127.0.0.1 -bind-to core -n 2"},
}

// environment lets Open MPI run in a container, and keeps both libraries off the network.
var environment = []string{
	"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
	"OMPI_MCA_oob_tcp_if_include=lo", "OMPI_MCA_btl_tcp_if_include=lo", "UCX_TLS=self,sm",
	"MPIVET_TRANSPORT=native",
}

const (
	short = 8
	long  = 4 << 20
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("native: ")
	flag.Parse()
	if *count < 1 {
		log.Fatal("-count must be at least 1")
	}
	if err := benchmark(); err != nil {
		log.Fatal(err)
	}
}

func benchmark() error {
	dir, err := os.MkdirTemp("", "native")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	twin, peer := filepath.Join(dir, "twin"), filepath.Join(dir, "peer")
	if _, err := run("go", "build", "-tags", "native", "-o", twin, "./bench/runtime/twin"); err != nil {
		return err
	}
	fmt.Println("| library | size | native | C | difference | target |\n| --- | --- | --- | --- | --- | --- |")
	for _, lib := range libraries {
		if _, err := run(lib.compiler, "-O2", "-o", peer, "bench/runtime/c/peer.c"); err != nil {
			return err
		}
		ours, theirs := samples{}, samples{}
		for range *count {
			if err := ours.measure(lib, twin, "-rows", "^pingpong "); err != nil {
				return err
			}
			if err := theirs.measure(lib, peer); err != nil {
				return err
			}
		}
		a, b := ours.median(short), theirs.median(short)
		fmt.Printf("| %s | 8 B | %.2f µs | %.2f µs | %+.2f µs%s | +1 µs |\n", lib.name, a, b, a-b, mark(a-b > 1))
		a, b = ours.median(long), theirs.median(long)
		fmt.Printf("| %s | 4 MiB | %.0f µs | %.0f µs | %.2f times%s | 1.1 times |\n", lib.name, a, b, a/b, mark(a/b > 1.1))
	}
	return nil
}

func mark(missed bool) string {
	if missed {
		return ", **missed**"
	}
	return ""
}

func run(command ...string) (string, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = testenv.Root(), append(os.Environ(), environment...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", strings.Join(command, " "), err)
	}
	return string(out), nil
}

// samples holds microseconds by message size.
type samples map[int][]float64

func (s samples) measure(lib library, program ...string) error {
	out, err := run(append(strings.Fields(lib.launcher), program...)...)
	for line := range strings.Lines(out) {
		var size int
		var microseconds float64
		if _, err := fmt.Sscanf(line, "pingpong %d %f", &size, &microseconds); err == nil {
			s[size] = append(s[size], microseconds)
		}
	}
	return err
}

func (s samples) median(size int) float64 {
	return slices.Sorted(slices.Values(s[size]))[len(s[size])/2]
}
