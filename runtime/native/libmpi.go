//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"fmt"
	"math"
	"os"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/mpivet/mpivet/internal/settings"
)

// A request holds an MPI_Request, which is an int in MPICH and a pointer elsewhere.
type request uintptr

// A libmpi is a loaded MPI library. Its calls return no errors, since
// the library's default handler prints them and ends the job.
type libmpi struct {
	abi
	file      string
	isOpenMPI bool
	ownsPMIx  bool // it is Open MPI 5 or later
	lacksPMIx bool // it is known to be unable to talk to a PMIx launcher

	// These are set by init.
	rank, size int
	concurrent bool // several threads may call it at once
	// Copies of the world that no C code has: for the transport, and to make others from.
	// Open MPI sends messages on the latter that the transport's receive would match.
	own, parent uintptr

	initialized func(flag *int32) int32
	initThread  func(argc, argv uintptr, required int32, provided *int32) int32
	commRank    func(comm uintptr, rank *int32) int32
	commSize    func(comm uintptr, size *int32) int32
	commDup     func(comm uintptr, dup *uintptr) int32
	iprobe      func(source, tag int32, comm uintptr, flag *int32, status *[8]uint64) int32
	ibarrier    func(comm uintptr, r *request) int32
	cancel      func(r *request) int32
	finalized   func(flag *int32) int32
	finalize    func() int32

	commGroup       func(comm uintptr, group *uintptr) int32
	groupIncl       func(group uintptr, n int32, ranks *int32, part *uintptr) int32
	groupFree       func(group *uintptr) int32
	commCreateGroup func(comm, group uintptr, tag int32, made *uintptr) int32
	commFree        func(comm *uintptr) int32
	commToInt       func(comm uintptr) int32 // nil if the ABI needs none

	// The calls on a message's path are several times as fast as bound functions.
	// Their arguments and results are here, so that they allocate nothing.
	isendCall, irecvCall, testCall call
	request                        request
	done                           int32
	status                         [8]uint64 // room for any ABI's; never read
}

// A call is a C function with integer arguments.
type call struct {
	fn   uintptr
	args [7]uintptr
}

// loadMPI returns the library that the program is linked with, or else
// loads the one that the user names, or the first of names.
func loadMPI(what string, names []string) (_ *libmpi, err error) {
	lib := linked()
	disableMemoryCaches()
	if lib == nil {
		if lib, err = load(what, settings.LibMPI.Entry, names); err != nil {
			return nil, err
		}
	}
	m := &libmpi{abi: abiOf(lib), file: lib.name, isOpenMPI: lib.symbol("ompi_mpi_comm_world") != 0}
	m.ownsPMIx = m.isOpenMPI && lib.symbol("MPI_Session_init") != 0
	// MPICH's family needs to be linked with libpmix, but for Intel MPI, which loads it when told to.
	m.lacksPMIx = (m.name == mpich || strings.Contains(version(lib), mpich)) &&
		lib.symbol("PMIx_server_init") == 0 && os.Getenv("I_MPI_PMI_LIBRARY") == ""
	lib.bind(&m.initialized, "MPI_Initialized")
	lib.bind(&m.initThread, "MPI_Init_thread")
	lib.bind(&m.commRank, "MPI_Comm_rank")
	lib.bind(&m.commSize, "MPI_Comm_size")
	lib.bind(&m.commDup, "MPI_Comm_dup")
	lib.bind(&m.iprobe, "MPI_Iprobe")
	lib.bind(&m.ibarrier, "MPI_Ibarrier")
	lib.bind(&m.cancel, "MPI_Cancel")
	lib.bind(&m.finalized, "MPI_Finalized")
	lib.bind(&m.finalize, "MPI_Finalize")
	lib.bind(&m.commGroup, "MPI_Comm_group")
	lib.bind(&m.groupIncl, "MPI_Group_incl")
	lib.bind(&m.groupFree, "MPI_Group_free")
	lib.bind(&m.commCreateGroup, "MPI_Comm_create_group")
	lib.bind(&m.commFree, "MPI_Comm_free")
	if m.toInt != "" {
		lib.bind(&m.commToInt, m.toInt)
	}
	m.isendCall.fn, m.irecvCall.fn, m.testCall.fn = lib.need("MPI_Isend"), lib.need("MPI_Irecv"), lib.need("MPI_Test")
	return m, lib.check("an MPI library")
}

// linked returns the MPI library that was in the process before this package loaded any, or nil.
var linked = sync.OnceValue(func() *library { return loaded("MPI_Init_thread") })

func isLinked() bool { return linked() != nil }

// version returns the library's description of itself, which it gives before it is initialised.
func version(lib *library) string {
	const room = 8192 // the largest MPI_MAX_LIBRARY_VERSION_STRING
	text, length := make([]byte, room), new(int32)
	if get := lib.symbol("MPI_Get_library_version"); get != 0 {
		purego.SyscallN(get, uintptr(unsafe.Pointer(&text[0])), uintptr(unsafe.Pointer(length)))
	}
	return string(text[:*length])
}

// flag returns the answer of a function such as MPI_Initialized.
func flag(ask func(*int32) int32) bool {
	var answer int32
	ask(&answer)
	return answer != 0
}

func (m *libmpi) isInitialised() bool { return flag(m.initialized) }

// init initialises the library, for C code to call while the runtime does.
func (m *libmpi) init() error {
	defer saveSignals().restore()
	var provided, rank, size int32
	if code := m.initThread(0, 0, m.multiple, &provided); code != 0 {
		return fmt.Errorf("MPI_Init_thread of %s failed with code %d", m.file, code)
	}
	if provided < m.serialized {
		return fmt.Errorf("the thread level of %s is too low: goroutines move between threads, so it must offer "+
			"MPI_THREAD_SERIALIZED; set %s to a build with thread support", m.file, settings.LibMPI.Name)
	}
	m.commRank(m.world, &rank)
	m.commSize(m.world, &size)
	m.commDup(m.world, &m.own)
	m.commDup(m.world, &m.parent)
	m.rank, m.size, m.concurrent = int(rank), int(size), provided >= m.multiple
	return nil
}

// progress lets the library move whatever messages it has.
func (m *libmpi) progress() {
	m.iprobe(int32(m.anySource), unusedTag, m.own, new(int32), new([8]uint64))
}

// close finalizes the library, unless it never started or C code has done so.
func (m *libmpi) close() error {
	if !m.isInitialised() || flag(m.finalized) {
		return nil
	}
	defer saveSignals().restore()
	if code := m.finalize(); code != 0 {
		return fmt.Errorf("MPI_Finalize of %s failed with code %d", m.file, code)
	}
	return nil
}

// A network is the part of MPI that the transport uses. Buffers stay pinned until their request is done.
type network interface {
	isend(buf []byte, dest, tag int) request
	irecv(buf []byte, source, tag int) request
	// test reports whether r is done, after which r is void.
	test(r request) bool
}

const (
	anySource = -1
	// maxCount is the longest buffer of one call: whole pages, with a count that fits an int.
	maxCount = math.MaxInt32 &^ (1<<20 - 1)
)

func (m *libmpi) isend(buf []byte, dest, tag int) request {
	return m.start(&m.isendCall, buf, dest, tag)
}

func (m *libmpi) irecv(buf []byte, source, tag int) request {
	if source == anySource {
		source = m.anySource
	}
	return m.start(&m.irecvCall, buf, source, tag)
}

func (m *libmpi) start(c *call, buf []byte, peer, tag int) request {
	c.args = [...]uintptr{uintptr(unsafe.Pointer(&buf[0])), uintptr(len(buf)), m.byte,
		uintptr(peer), uintptr(tag), m.own, uintptr(unsafe.Pointer(&m.request))}
	c.do()
	return m.request
}

func (m *libmpi) test(r request) bool {
	m.request = r
	m.testCall.args = [7]uintptr{uintptr(unsafe.Pointer(&m.request)), uintptr(unsafe.Pointer(&m.done)), uintptr(unsafe.Pointer(&m.status))}
	m.testCall.do()
	return m.done != 0
}
