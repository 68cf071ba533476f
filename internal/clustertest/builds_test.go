//go:build integration && builds && linux

package clustertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

// build returns a path in one of the installations that scripts/try-mpi-builds makes.
func build(name, path string) string { return filepath.Join(os.Getenv("MPI_BUILDS"), name, path) }

func launcherOf(name, program, flags string) launcher {
	return launcher{name, "native", append([]string{build(name, "bin/"+program)}, strings.Fields(flags)...), nil}
}

var (
	openMPI4 = launcherOf("ompi4", "mpirun", "--oversubscribe -n 4") // with the PMIx that it bundles
	openMPI5 = launcherOf("ompi5", "mpirun", "--oversubscribe -n 4")
	mpich5   = launcherOf("mpich5", "mpiexec", "-n 4")
	intelMPI = launcherOf("impi", "mpiexec", "-n 4")
)

func TestOtherBuilds(t *testing.T) {
	pmix6 := "MPIVET_LIBPMIX=" + build("pmix6", "lib/libpmix.so.2")
	each(t, []launcher{
		openMPI4, openMPI4.over("native"),
		openMPI5, openMPI5.over("native"), openMPI5.over("shm,native"),
		openMPI5.with("pmix6", pmix6),
		openMPI5.over("native").with("pmix6", "LD_PRELOAD="+build("pmix6", "lib/libpmix.so.2")),
		mpich5, mpich5.over("native"),
		mpich5.over("native").with("abi", "MPIVET_LIBMPI="+build("mpich5", "lib/libmpi_abi.so.1")),
		intelMPI, intelMPI.over("native").with("shm", "I_MPI_FABRICS=shm"),
	}, testJobs)
}

func TestLatePMIxFinalize(t *testing.T) {
	pmix := build("ompi5", "lib/libpmix.so.2")
	shim := sharedLibrary(t, "gcc", "late_finalize.c", "-Wl,--no-as-needed", pmix, "-Wl,-rpath,"+filepath.Dir(pmix))
	each(t, []launcher{openMPI5.over("native")}, func(t *testing.T, s *site, l launcher) {
		s.launch(l, "MPIVET_LIBPMIX="+shim, "LD_PRELOAD="+shim, l.program("job"), "count").wantOutput("ranks: 4\n")
	})
}

func TestMPICH5UnderOpenMPI(t *testing.T) {
	each(t, []launcher{openMPI.over("native,tcp"), openMPI5.over("native,tcp")}, func(t *testing.T, s *site, l launcher) {
		for _, library := range []string{"lib/libmpi.so.12", "lib/libmpi_abi.so.1"} {
			s.launch(l, "MPIVET_LIBMPI="+build("mpich5", library), l.program("job"), "count").wantWarning("does not match the launcher")
		}
	})
}

func TestHDF5AndPETSc(t *testing.T) {
	examples := filepath.Join(testenv.Root(), "examples", "clibraries")
	each(t, []launcher{
		launcherOf("libs-openmpi", "mpirun", "--oversubscribe -n 4"), launcherOf("libs-mpich", "mpiexec", "-n 4"),
	}, func(t *testing.T, s *site, l launcher) {
		dir := t.TempDir()
		cmd := exec.Command("go", "build", "-o", dir+"/", "./...")
		cmd.Dir, cmd.Env = examples, append(os.Environ(), "CC="+build(l.name, "bin/mpicc"), "OMPI_CC=gcc", "MPICH_CC=gcc")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		for _, over := range []launcher{l, l.over("native")} {
			file := filepath.Join(t.TempDir(), "out.h5")
			s.launch(over, filepath.Join(dir, "hdf5"), file).wantOutput("")
			if dump := s.run("alpha", build(l.name, "bin/h5dump"), file); !strings.Contains(dump, "0, 1, 1, 2, 2, 2, 3, 3, 3, 3\n") {
				t.Errorf("h5dump printed\n%s", dump)
			}
			s.launch(over, filepath.Join(dir, "petsc")).wantOutput("largest error: 0.000000\n")
		}
	})
}
