//go:build linux && (amd64 || arm64)

package native

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"testing"

	"github.com/mpivet/mpivet/internal/settings"
	"github.com/mpivet/mpivet/internal/testenv"
	"github.com/mpivet/mpivet/runtime/transport"
	"github.com/mpivet/mpivet/runtime/transport/transporttest"
)

// A selfNetwork is one of several ranks that share a library of one rank,
// as the suite's do. Each sends to that rank, and tags tell them apart.
type selfNetwork struct {
	*sharedLibrary
	rank, firstTag int
}

type sharedLibrary struct {
	sync.Mutex
	lib  *libmpi
	jobs int
}

const maxRanks = 8

func (n selfNetwork) tag(from, to, tag int) int {
	if tag == frameTag {
		from = maxRanks // frames are received from any source
	}
	return n.firstTag + from*maxRanks + to
}

func (n selfNetwork) isend(buf []byte, dest, tag int) request {
	n.Lock()
	defer n.Unlock()
	return n.lib.isend(buf, 0, n.tag(n.rank, dest, tag))
}

func (n selfNetwork) irecv(buf []byte, source, tag int) request {
	n.Lock()
	defer n.Unlock()
	return n.lib.irecv(buf, anySource, n.tag(source, n.rank, tag))
}

func (n selfNetwork) test(r request) bool {
	n.Lock()
	defer n.Unlock()
	return n.lib.test(r)
}

// TestConformance runs the suite over the library that MPIVET_LIBMPI names, or else over
// each of Debian's. A process can load only one, so those run in processes of their own.
func TestConformance(t *testing.T) {
	if os.Getenv(settings.LibMPI.Name) == "" {
		for launcher, library := range map[string]string{"mpiexec.mpich": "libmpich.so.12", "mpirun.openmpi": "libmpi.so.40"} {
			t.Run(library, func(t *testing.T) {
				testenv.Need(t, launcher)
				cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestConformance$", "-test.timeout=5m")
				cmd.Env = append(os.Environ(), settings.LibMPI.Name+"="+library)
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Errorf("%v\n%s", err, out)
				}
			})
		}
		return
	}
	// No daemon and no sockets, and sends that wait for their receive as they would between processes.
	for name, value := range map[string]string{
		"OMPI_MCA_ess_singleton_isolated": "1", "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self",
		"UCX_TLS": "self", "UCX_RNDV_THRESH": "4096", "TMPDIR": t.TempDir(),
	} {
		t.Setenv(name, value)
	}
	runtime.LockOSThread()
	lib, err := loadMPI("libmpi", nil)
	if err == nil {
		err = lib.init()
	}
	if err != nil {
		t.Fatal(err)
	}
	shared := &sharedLibrary{lib: lib}
	var opened []*endpoint
	transporttest.Run(t, transport.Component{Name: "native", Open: func(_ context.Context, cfg transport.Config) (transport.Transport, error) {
		if cfg.Job.Rank() == 0 {
			shared.jobs++
			for _, e := range opened {
				e.stopWatching()
			}
		}
		e := newEndpoint(selfNetwork{shared, cfg.Job.Rank(), shared.jobs * (maxRanks + 1) * maxRanks}, cfg)
		opened = append(opened, e)
		return e, nil
	}})
}
