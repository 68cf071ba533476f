package native

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// Handle returns a libmpi communicator of c's ranks, in c's order, for a C library: pass it to
// MPI_Comm_f2c. It is collective. Later calls return the same handle, which is freed with c.
// Its messages match none of c's.
//
// Handle fails on all ranks, with the cause, unless the job runs on libmpi's launcher.
// C code must call neither MPI_Init nor MPI_Finalize, which [mpi.Init] and [mpi.Env.Finalize] do.
func Handle(c *mpi.Comm) (int32, error) {
	call := (*comm.Comm)(c).Enter("Handle")
	h, err := handleOf(&call)
	return h, call.Exit(err)
}

func handleOf(call *comm.Call) (int32, error) {
	c := call.Comm()
	if err := c.Usable(); err != nil {
		return 0, err
	}
	// Agreeing comes first, so that a rank that is elsewhere is reported, and not waited for in C.
	if err := agree(call, canMakeHandle(c)); err != nil {
		return 0, err
	}
	if made := c.Foreign(); made != nil {
		return made.Handle, nil
	}
	made, err := makeHandle(c)
	if err := agree(call, err); err != nil {
		return 0, err
	}
	c.SetForeign(made)
	return made.Handle, nil
}

func agree(call *comm.Call, local error) error {
	failure, err := call.Agree(local)
	switch {
	case failure == nil:
		return err
	case local != nil:
		return local
	}
	return fmt.Errorf("on rank %d of the communicator: %s", failure.Rank, failure.Message)
}
