//go:build integration && linux

package clustertest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

func TestCLibrary(t *testing.T) {
	// One binary serves both, since only the C library is linked with libmpi.
	forMPICH := "LD_LIBRARY_PATH=" + filepath.Dir(sharedLibrary(t, "mpicc.mpich", "solver.c"))
	forOpenMPI := "LD_LIBRARY_PATH=" + filepath.Dir(sharedLibrary(t, "mpicc.openmpi", "solver.c"))
	_, folder, _ := strings.Cut(forMPICH, "=")
	linked := testenv.Build(t, script("linked"), "-ldflags=-extldflags=-L"+folder)

	each(t, []launcher{
		// More communicators than MPICH has room for, were their handles not freed.
		hydra.with("mpich", forMPICH, "COMMUNICATORS=2100"), hydra.over("native").with("mpich", forMPICH),
		// Without a single copy, a long message needs its sender's help.
		openMPI.with("openmpi", forOpenMPI, "OMPI_MCA_btl_vader_single_copy_mechanism=none"), openMPI.over("native").with("openmpi", forOpenMPI),
	}, func(t *testing.T, s *site, l launcher) {
		const impatient = "MPIVET_DEADLOCK_DELAY=200ms"
		p := s.launch(l, impatient, linked, "mix")
		if p.wait() != 0 || !strings.HasSuffix(p.String(), "initialised 1 finalized 1\n") {
			t.Errorf("exit code %d:\n%s", p.wait(), p)
		}
		if strings.Contains(l.name, "native") {
			return
		}
		s.launch(l, impatient, linked, "deadlock").wantFailure(`deadlock`, `Recv.* at \S*main.go:\d+`)
		s.launch(l, linked, "mismatch").wantFailure(`Handle at \S*main.go:\d+`, `Barrier at \S*main.go:\d+`)
		other := map[bool]string{true: forOpenMPI, false: forMPICH}[strings.HasPrefix(l.name, hydra.name)]
		s.launch(l, other, linked, "mix").wantFailure(`Handle at .*does not match the launcher`)
	})
}

func TestHandleWithoutCgo(t *testing.T) {
	each(t, []launcher{hydra, openMPI.over("native")}, func(t *testing.T, s *site, l launcher) {
		s.launch(l, openMPI.program("job"), "handle").wantOutput("ranks: 4\n")
	})
}
