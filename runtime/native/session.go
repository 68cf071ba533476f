//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/mpivet/mpivet/internal/catalog"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/transport"
	"golang.org/x/sys/unix"
)

func init() {
	transport.Register(transport.Component{
		Name:     catalog.Native.Name,
		Priority: catalog.Native.Priority,
		Summary:  catalog.Native.Summary,
		OptIn:    true,
		Open:     open,
	})
}

// A session is the transport from MPI_Init to MPI_Finalize.
type session struct {
	*endpoint
	job       *launch.Job
	lib       *libmpi
	lifelines *lifelines // nil in a job on one host
}

var (
	mpichNames   = []string{sharedName("libmpi", 12), sharedName("libmpich", 12), sharedName("libmpi_cray", 12)}
	openMPINames = []string{sharedName("libmpi", 40)}
	abiNames     = []string{sharedName("libmpi_abi", 1), sharedName("libmpi_abi", 0)}
)

func open(ctx context.Context, cfg transport.Config) (transport.Transport, error) {
	job := cfg.Job.(*launch.Job)
	var what string
	var names []string
	switch {
	case job.Launcher() == launch.PMI:
		what, names = "MPICH's libmpi", append(mpichNames, abiNames...)
	case job.Launcher() == launch.PMIx:
		what, names = "Open MPI's libmpi", append(openMPINames, abiNames...)
	default:
		return nil, errors.New("libmpi can only join a job that its own launcher started; use mpiexec, mpirun or srun")
	}
	lib, err := loadMPI(what, names)
	if err != nil {
		return nil, err
	}
	// Asking it to try would end in a page of its own complaints, or a daemon for each rank.
	if lib.name == openMPI && job.Launcher() == launch.PMI {
		return nil, mismatch(lib, "it needs PMIx, and the launcher speaks PMI-1")
	}
	s := &session{endpoint: newEndpoint(lib, cfg), job: job, lib: lib}
	if job.Hosts() > 1 {
		if s.lifelines, err = openLifelines(ctx, job, s.lose); err != nil {
			return nil, err
		}
		s.met = s.lifelines.hold
	}
	return s, nil
}

func mismatch(lib *libmpi, sign string) error {
	return fmt.Errorf("%s (%s) does not match the launcher: %s; use the launcher that came with it, or set %s to the launcher's libmpi",
		lib.file, lib.name, sign, libmpiVar)
}

func (s *session) Connect(ctx context.Context) error {
	if s.job.Launcher() == launch.PMI {
		if err := s.lendPMI(); err != nil {
			return err
		}
	}
	joined, leave, left := make(chan error, 1), make(chan struct{}), make(chan error)
	go func() {
		runtime.LockOSThread() // MPI wants the same thread to initialise and finalize
		if s.lib.ownsPMIx {
			joined <- pmix.stepAside(s.join)
		} else {
			joined <- s.join()
		}
		<-leave
		left <- s.leave()
		select {} // the library may have left this thread destructors that it has since unloaded
	}()
	select {
	case <-ctx.Done():
		return fmt.Errorf("MPI_Init_thread of %s had not returned by the start-up deadline (%s)", s.lib.file, launch.TimeoutVar)
	case err := <-joined:
		if err != nil {
			return err
		}
	}
	s.job.BeforeFinalize(sync.OnceValue(func() error {
		close(leave)
		return <-left
	}))
	if s.lifelines != nil {
		if err := s.lifelines.connect(ctx); err != nil {
			return err
		}
	}
	return s.endpoint.Connect(ctx)
}

// lendPMI gives the library a PMI connection of its own.
func (s *session) lendPMI() error {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return os.NewSyscallError("socketpair", err)
	}
	unix.CloseOnExec(fds[0])
	unix.CloseOnExec(fds[1])
	go s.job.LendPMI(os.NewFile(uintptr(fds[0]), "libmpi"))
	return os.Setenv("PMI_FD", strconv.Itoa(fds[1]))
}

func (s *session) join() error {
	rank, size, err := s.lib.init()
	if err == nil && (rank != s.job.Rank() || size != s.job.Size()) {
		err = mismatch(s.lib, fmt.Sprintf("it takes rank %d of %d for rank %d of %d", s.job.Rank(), s.job.Size(), rank, size))
	}
	return err
}

// leave finalizes the library. Until every rank has sent its last frame,
// this one takes and drops frames, since the library may hold a send until then.
func (s *session) leave() error {
	s.stopWatching()
	if err := s.drainUntil(func() bool { return len(s.busy) == 0 }); err != nil {
		return err
	}
	barrier := new(request)
	s.lib.ibarrier(s.lib.world, barrier)
	if err := s.drainUntil(func() bool { return s.lib.test(*barrier) }); err != nil {
		return err
	}
	if s.lifelines != nil {
		s.lifelines.close()
	}
	if s.state == posted {
		s.lib.cancel(&s.receive)
		for !s.lib.test(s.receive) {
		}
	}
	defer saveSignals().restore()
	if code := s.lib.finalize(); code != 0 {
		return fmt.Errorf("MPI_Finalize of %s failed with code %d", s.lib.file, code)
	}
	return nil
}

// leavePatience bounds the wait for other ranks, which have all come as far as Finalize.
const leavePatience = time.Minute

func (s *session) drainUntil(done func() bool) error {
	for start := time.Now(); time.Since(start) < leavePatience; {
		switch {
		case s.abandoned:
			return errors.New("libmpi can't be finalized in the middle of a message")
		case done():
			return nil
		case !s.poll(discard{}):
			time.Sleep(nap(start))
		}
	}
	return fmt.Errorf("libmpi can't be finalized: some ranks have not finished after %v", leavePatience)
}
