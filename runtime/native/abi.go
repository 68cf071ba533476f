//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"unsafe"

	"github.com/ebitengine/purego"
)

// An abi is a family of libraries whose constants agree.
type abi struct {
	name        string
	world, byte uintptr
	anySource   int
	// Thread levels rise in every ABI.
	serialized, multiple int32
	// toInt names the function that makes a communicator's Fortran handle, unless it is its own.
	toInt string
}

var (
	mpichNames   = []string{sharedName("libmpi", 12), sharedName("libmpich", 12), sharedName("libmpi_cray", 12)}
	openMPINames = []string{sharedName("libmpi", 40)}
	abiNames     = []string{sharedName("libmpi_abi", 1), sharedName("libmpi_abi", 0)}
)

const mpich = "MPICH"

// abiOf asks for the standard ABI first, since Open MPI's library
// for it links to the one that has the symbols of Open MPI's own.
func abiOf(lib *library) abi {
	// In a vendor's own ABI, this function gives -1.
	if getVersion := lib.symbol("MPI_Abi_get_version"); getVersion != 0 {
		var major, minor int32
		if purego.SyscallN(getVersion, uintptr(unsafe.Pointer(&major)), uintptr(unsafe.Pointer(&minor))); major > 0 {
			return abi{name: "the MPI-5 ABI", world: 0x101, byte: 0x247, anySource: -1, serialized: 2048, multiple: 4096, toInt: "MPI_Comm_toint"}
		}
	}
	if world := lib.symbol("ompi_mpi_comm_world"); world != 0 {
		return abi{name: "Open MPI", world: world, byte: lib.need("ompi_mpi_byte"), anySource: -1, serialized: 2, multiple: 3, toInt: "MPI_Comm_c2f"}
	}
	return abi{name: mpich, world: 0x44000000, byte: 0x4c00010d, anySource: -2, serialized: 2, multiple: 3}
}
