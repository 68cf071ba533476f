// Package native connects the runtime to a cluster's own MPI software. Import it for its effect:
//
//	import _ "github.com/mpivet/mpivet/runtime/native"
//
// The program can then be started through PMIx, by Open MPI's mpirun or srun --mpi=pmix, and
// MPIVET_TRANSPORT=native carries its messages over the system's libmpi. [Handle] gives a
// communicator to a C library.
//
// Both libraries are loaded at run time and only when needed, with no cgo and no headers, so one
// binary serves Open MPI, MPICH and the MPI-5 ABI. The import links the binary to the system's
// C library, which is why the runtime does not make it itself. On systems other than Linux and
// macOS on amd64 and arm64, the import does nothing and Handle fails.
package native
