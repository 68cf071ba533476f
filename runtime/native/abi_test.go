//go:build linux && (amd64 || arm64)

package native

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ebitengine/purego"
	"github.com/mpivet/mpivet/internal/testenv"
)

func TestABIOfALibrary(t *testing.T) {
	const ofOpenMPI = "char ompi_mpi_comm_world, ompi_mpi_byte;"
	versioned := func(major string) string {
		return "int MPI_Abi_get_version(int *major, int *minor) { *major = *minor = " + major + "; return 0; }"
	}
	for source, want := range map[string]string{
		ofOpenMPI:                   "Open MPI",
		ofOpenMPI + versioned("-1"): "Open MPI",
		ofOpenMPI + versioned("1"):  "the MPI-5 ABI",
		versioned("-1"):             "MPICH",
	} {
		file := filepath.Join(t.TempDir(), "libmock.so")
		cc := exec.Command(testenv.Need(t, "gcc"), "-shared", "-fPIC", "-x", "c", "-o", file, "-")
		cc.Stdin = strings.NewReader(source)
		if out, err := cc.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		handle, err := purego.Dlopen(file, purego.RTLD_NOW|purego.RTLD_LOCAL)
		if err != nil {
			t.Fatal(err)
		}
		if got := abiOf(&library{handle: handle}).name; got != want {
			t.Errorf("%s\nwas taken for %s, want %s", source, got, want)
		}
	}
}
