//go:build integration && linux

package manual

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

var (
	rowPattern = regexp.MustCompile("(?m)^\\| `(MPI_\\w+)(.*?) \\| (.*?) \\| (.*) \\|$")
	// A name is what starts a piece of code, as in `c.Send(buf, dest, tag)`.
	namePattern = regexp.MustCompile("`([A-Za-z][\\w.]*)[^`]*`")
)

// Each row of docs/from-c.md is carried out in C, in Python and in Go,
// by programs that use all the names in its cells, and all three get the same.
func TestRowsFromC(t *testing.T) {
	const python = "/usr/bin/python3" // the one that Debian's packages serve
	if err := exec.Command(python, "-c", "import mpi4py, numpy").Run(); err != nil {
		testenv.Unavailable(t, "needs mpi4py and NumPy in %s: %v", python, err)
	}
	source := func(name string) string { return filepath.Join(testenv.Root(), "test/manual/testdata/rows", name) }
	inC := filepath.Join(t.TempDir(), "rows")
	if out, err := exec.Command(testenv.Need(t, "mpicc.openmpi"), "-o", inC, source("c/rows.c")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	mpirun := strings.Fields("mpirun.openmpi --allow-run-as-root --oversubscribe -n 4 " +
		"--mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader --mca osc sm --mca mpi_yield_when_idle 1")
	programs := []struct {
		source  string
		command []string
	}{
		{source("c/rows.c"), slices.Concat(mpirun, []string{inC})},
		{source("python/rows.py"), slices.Concat(mpirun, []string{python, source("python/rows.py")})},
		{source("go/rows.go"), []string{testenv.Build(t, "./cmd/mpigo"), "-n", "4", testenv.Build(t, source("go"))}},
	}

	rows := rowPattern.FindAllStringSubmatch(read(t, filepath.Join(testenv.Root(), "docs", "from-c.md")), -1)
	want := results(t, programs[0].command)
	for _, row := range rows {
		if !slices.ContainsFunc(want, func(line string) bool { return strings.Fields(line)[2] == row[1] }) {
			t.Errorf("the programs show nothing for the row of %s", row[1])
		}
	}
	for column, p := range programs {
		text := read(t, p.source)
		for _, row := range rows {
			cell := []string{"`" + row[1] + row[2], row[3], row[4]}[column]
			for _, name := range namePattern.FindAllStringSubmatch(cell, -1) {
				if !regexp.MustCompile(`\b` + regexp.QuoteMeta(name[1]) + `\b`).MatchString(text) {
					t.Errorf("%s does not use %s, from the row of %s", filepath.Base(p.source), name[1], row[1])
				}
			}
		}
		if column == 0 {
			continue
		}
		got := results(t, p.command)
		for i := range max(len(got), len(want)) {
			if i == len(got) || i == len(want) || got[i] != want[i] {
				t.Errorf("%s gives %q where C gives %q", filepath.Base(p.source), got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
				break
			}
		}
	}
}

// results runs one of the programs, and returns lines such as "rank 1: MPI_Send 0 1".
func results(t *testing.T, command []string) (lines []string) {
	dir := t.TempDir()
	start := func(args ...string) (int, []byte) {
		cmd := exec.CommandContext(t.Context(), command[0], slices.Concat(command[1:], args)...)
		cmd.Dir = dir
		out, _ := cmd.CombinedOutput()
		return cmd.ProcessState.ExitCode(), out
	}
	if code, out := start(); code != 0 {
		t.Fatalf("%q: exit code %d\n%s", command, code, out)
	}
	for rank := range 4 {
		for line := range strings.Lines(read(t, filepath.Join(dir, fmt.Sprint("rank", rank)))) {
			lines = append(lines, fmt.Sprintf("rank %d: %s", rank, strings.TrimSpace(line)))
		}
	}
	data, _ := os.ReadFile(filepath.Join(dir, "data"))
	code, _ := start("abort")
	return append(lines, fmt.Sprintf("all ranks: MPI_File_open %x", data), fmt.Sprint("all ranks: MPI_Abort ", code))
}
