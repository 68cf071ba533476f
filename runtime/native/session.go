//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/mpivet/mpivet/internal/catalog"
	"github.com/mpivet/mpivet/internal/settings"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"golang.org/x/sys/unix"
)

// A session is the life of libmpi in this process, from loading it to MPI_Finalize. It begins
// with the job if the program is linked with libmpi, or else when the transport or [Handle] needs it.
type session struct {
	job *launch.Job

	lib     *libmpi
	loading sync.Once
	loadErr error

	initialising sync.Once
	initialised  chan struct{} // closed once initErr is set
	initErr      error
	leave        chan struct{} // closed to have the library finalized
	left         chan error

	joining sync.Once
	joinErr error

	drain       func() error  // set by the transport, to end its traffic
	sharedWithC chan struct{} // holds a value once C code may use the library

	mu     sync.Mutex
	closed bool
}

// process is the only session, since libmpi can be initialised only once.
var process = &session{
	initialised: make(chan struct{}), leave: make(chan struct{}), left: make(chan error, 1), sharedWithC: make(chan struct{}, 1),
}

func init() { launch.RegisterLibrary(process) }

// ConnectPMIx lets Open MPI 5 go first, since it fails if PMIx was initialised before it. To leave
// the launcher and come back instead is unsafe: its server takes a rank that is leaving out of
// any fence that another rank has already opened.
func (s *session) ConnectPMIx() (launch.Client, error) {
	if (isLinked() || transportIsNamed()) && s.load(launch.PMIx) == nil && s.lib.ownsPMIx {
		<-s.initialise()
	}
	return connectPMIx()
}

func transportIsNamed() bool {
	list, _ := settings.ParseList(settings.Transport.Text())
	return slices.Contains(list.Names, catalog.Native.Name) && !list.Exclude
}

// Start readies a linked libmpi for the program's C code. The job can do without
// one that does not fit, so [Handle] and the transport are left to say why.
func (s *session) Start(ctx context.Context, job *launch.Job) error {
	if s.job = job; isLinked() {
		s.shareWithC()
		if err := s.join(ctx); ctx.Err() != nil {
			return err
		}
	}
	return nil
}

var errNotItsLauncher = errors.New("libmpi can only join a job that its own launcher started; use mpiexec, mpirun or srun")

// load finds the library for a launcher, and checks what can be checked before it is initialised.
func (s *session) load(launcher string) error {
	s.loading.Do(func() {
		switch launcher {
		case launch.PMI:
			s.lib, s.loadErr = loadMPI("MPICH's libmpi", slices.Concat(mpichNames, abiNames))
		case launch.PMIx:
			s.lib, s.loadErr = loadMPI("Open MPI's libmpi", slices.Concat(openMPINames, abiNames))
		default:
			s.loadErr = errNotItsLauncher
		}
		// A library that is asked to try all the same may exit, or start a daemon for each rank.
		switch {
		case s.loadErr != nil:
		case s.lib.isInitialised():
			s.loadErr = errors.New("libmpi was initialised by C code; call mpi.Init or mpi.Main first, which does that")
		case launcher == launch.PMI && s.lib.isOpenMPI:
			s.loadErr = s.mismatch("it needs PMIx, and the launcher speaks PMI-1")
		case launcher == launch.PMIx && s.lib.lacksPMIx:
			s.loadErr = s.mismatch("the launcher speaks PMIx, and it was built without that")
		}
	})
	return s.loadErr
}

func (s *session) mismatch(sign string) error {
	cure := "set " + settings.LibMPI.Name + " to the launcher's libmpi"
	if isLinked() {
		cure = "link the program with the launcher's libmpi"
	}
	return fmt.Errorf("%s (%s) does not match the launcher: %s; use the launcher that came with it, or %s",
		s.lib.file, s.lib.name, sign, cure)
}

// join initialises the library together with all other ranks, unless that has been done.
func (s *session) join(ctx context.Context) error {
	s.joining.Do(func() {
		if s.joinErr = s.load(s.job.Launcher()); s.joinErr == nil && s.job.Launcher() == launch.PMI {
			s.joinErr = s.lendPMI()
		}
		if s.joinErr != nil {
			return
		}
		select {
		case <-ctx.Done():
			s.joinErr = fmt.Errorf("MPI_Init_thread of %s had not returned by the start-up deadline (%s)", s.lib.file, settings.InitTimeout.Name)
		case <-s.initialise():
			s.joinErr = s.initErr
		}
		if rank, size := s.job.Rank(), s.job.Size(); s.joinErr == nil && (s.lib.rank != rank || s.lib.size != size) {
			s.joinErr = s.mismatch(fmt.Sprintf("it takes rank %d of %d for rank %d of %d", rank, size, s.lib.rank, s.lib.size))
		}
	})
	return s.joinErr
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

// initialise returns a channel that is closed when MPI_Init_thread has returned.
func (s *session) initialise() <-chan struct{} {
	s.initialising.Do(func() { go s.attend() })
	return s.initialised
}

const progressTick = 10 * time.Millisecond

// shareWithC has the library called every progressTick. In C, a message that a rank has begun moves on
// during its next blocking call. Here that may be a call of package mpi, and the peer would wait for ever.
func (s *session) shareWithC() {
	select {
	case s.sharedWithC <- struct{}{}:
	default:
	}
}

// attend is the library's main thread, which MPI wants to both initialise and finalize it.
func (s *session) attend() {
	runtime.LockOSThread()
	s.initErr = s.lib.init()
	close(s.initialised)
	var ticks <-chan time.Time
	for {
		select {
		case <-s.sharedWithC:
			if ticks == nil && s.initErr == nil && s.lib.concurrent {
				ticks = time.Tick(progressTick)
			}
		case <-ticks:
			s.lib.progress()
		case <-s.leave:
			s.left <- s.lib.close()
			select {} // the library may have left this thread destructors that it has since unloaded
		}
	}
}

func (s *session) isInitialised() bool {
	select {
	case <-s.initialised:
		return true
	default:
		return false
	}
}

// whileOpen calls the library, unless it has been finalized.
func (s *session) whileOpen(call func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		call()
	}
}

// Finalize finalizes the library, if it was initialised.
func (s *session) Finalize() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || !s.isInitialised() {
		return nil
	}
	s.closed = true
	if s.drain != nil {
		if err := s.drain(); err != nil {
			return err
		}
	}
	close(s.leave)
	return <-s.left
}
