//go:build integration

package mpifile_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

func output(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Need(t, command[0]), command[1:]...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), testenv.LoopbackMPI...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, out)
	}
	return string(out)
}

// The script is the manual's.
func TestNumPyReads(t *testing.T) {
	const python = "/usr/bin/python3" // the one that Debian's python3-numpy serves
	if err := exec.Command(python, "-c", "import numpy").Run(); err != nil {
		testenv.Unavailable(t, "needs NumPy in %s: %v", python, err)
	}
	page, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "files.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, script, _ := strings.Cut(string(page), "```python\n")
	script, _, _ = strings.Cut(script, "```")
	script += `print(step, (field == np.arange(24).reshape(4, 6) / 4).all(), particles["id"].tolist(), particles["charge"][2], particles["position"][4].tolist())`
	const want = "1200 True [0, 1, 2, 3, 4] -1.5 [4.0, 16.0]\n"
	if got := output(t, filepath.Dir(writeSample(t, 4)), python, "-c", script); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMPIIOReadsAndWrites(t *testing.T) {
	for compiler, launcher := range map[string][]string{
		"mpicc.openmpi": {"mpirun.openmpi", "--oversubscribe"},
		"mpicc.mpich":   {"mpiexec.mpich", "-hosts", "127.0.0.1"},
	} {
		t.Run(compiler, func(t *testing.T) {
			dir := t.TempDir()
			program, copied := filepath.Join(dir, "copy"), filepath.Join(dir, "copied.bin")
			output(t, ".", compiler, "-o", program, "testdata/copy.c")
			output(t, ".", append(launcher, "-n", "2", program, writeSample(t, 3), copied)...)
			wantSample(t, 4, copied)
		})
	}
}
