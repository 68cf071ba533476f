//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"fmt"
	"math"
	"os"
	"unsafe"

	"github.com/ebitengine/purego"
)

// An abi is a family of libraries whose constants agree.
type abi struct {
	name        string
	world, byte uintptr
	anySource   int
	serialized  int32 // MPI_THREAD_SERIALIZED; levels rise in every ABI
}

const openMPI = "Open MPI"

func abiOf(lib *library) abi {
	if world := lib.symbol("ompi_mpi_comm_world"); world != 0 {
		return abi{name: openMPI, world: world, byte: lib.need("ompi_mpi_byte"), anySource: -1, serialized: 2}
	}
	// MPICH has this function in its own ABI too, where it gives -1.
	if getVersion := lib.symbol("MPI_Abi_get_version"); getVersion != 0 {
		var major, minor int32
		if purego.SyscallN(getVersion, uintptr(unsafe.Pointer(&major)), uintptr(unsafe.Pointer(&minor))); major > 0 {
			return abi{name: "the MPI-5 ABI", world: 0x101, byte: 0x247, anySource: -1, serialized: 2048}
		}
	}
	return abi{name: "MPICH", world: 0x44000000, byte: 0x4c00010d, anySource: -2, serialized: 2}
}

// A request holds an MPI_Request, which is an int in MPICH and a pointer elsewhere.
type request uintptr

// A libmpi is a loaded MPI library. Its calls return no errors, since
// the library's default handler prints them and ends the job.
type libmpi struct {
	abi
	file string
	// ownsPMIx is true of Open MPI from version 5, which fails if PMIx was initialised before it.
	ownsPMIx bool

	initThread func(argc, argv uintptr, required int32, provided *int32) int32
	commRank   func(comm uintptr, rank *int32) int32
	commSize   func(comm uintptr, size *int32) int32
	ibarrier   func(comm uintptr, r *request) int32
	cancel     func(r *request) int32
	finalize   func() int32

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

// withoutMemoryCaches are settings that keep the usual libraries from remembering which memory
// they have registered with a network card. They learn that memory was released by hooking the C
// library, which Go's collector goes around, so they would go on to use its old pages.
var withoutMemoryCaches = map[string]string{
	"UCX_MEM_EVENTS":            "no",
	"FI_MR_CACHE_MAX_COUNT":     "0",
	"OMPI_MCA_mpi_leave_pinned": "0",
}

// libmpiVar names the variable that names the MPI library.
const libmpiVar = "MPIVET_LIBMPI"

// loadMPI loads the library that the user names, or the first of names.
func loadMPI(what string, names []string) (*libmpi, error) {
	for name, value := range withoutMemoryCaches {
		if _, set := os.LookupEnv(name); !set {
			os.Setenv(name, value)
		}
	}
	lib, err := load(what, libmpiVar, names)
	if err != nil {
		return nil, err
	}
	m := &libmpi{abi: abiOf(lib), file: lib.name}
	m.ownsPMIx = m.name == openMPI && lib.symbol("MPI_Session_init") != 0
	lib.bind(&m.initThread, "MPI_Init_thread")
	lib.bind(&m.commRank, "MPI_Comm_rank")
	lib.bind(&m.commSize, "MPI_Comm_size")
	lib.bind(&m.ibarrier, "MPI_Ibarrier")
	lib.bind(&m.cancel, "MPI_Cancel")
	lib.bind(&m.finalize, "MPI_Finalize")
	m.isendCall.fn, m.irecvCall.fn, m.testCall.fn = lib.need("MPI_Isend"), lib.need("MPI_Irecv"), lib.need("MPI_Test")
	return m, lib.check("an MPI library")
}

// init initialises the library, and returns the place that it gives this process.
func (m *libmpi) init() (rank, size int, err error) {
	defer saveSignals().restore()
	var provided, r, n int32
	if code := m.initThread(0, 0, m.serialized, &provided); code != 0 {
		return 0, 0, fmt.Errorf("MPI_Init_thread of %s failed with code %d", m.file, code)
	}
	if provided < m.serialized {
		return 0, 0, fmt.Errorf("the thread level of %s is too low: goroutines move between threads, so it must offer "+
			"MPI_THREAD_SERIALIZED; set %s to a build with thread support", m.file, libmpiVar)
	}
	m.commRank(m.world, &r)
	m.commSize(m.world, &n)
	return int(r), int(n), nil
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
		uintptr(peer), uintptr(tag), m.world, uintptr(unsafe.Pointer(&m.request))}
	c.do()
	return m.request
}

func (m *libmpi) test(r request) bool {
	m.request = r
	m.testCall.args = [7]uintptr{uintptr(unsafe.Pointer(&m.request)), uintptr(unsafe.Pointer(&m.done)), uintptr(unsafe.Pointer(&m.status))}
	m.testCall.do()
	return m.done != 0
}
