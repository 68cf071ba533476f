// Package handles gives communicators to C.
package handles

/*
static double solve(int handle, double *x) { return *x; }
static void lead(int handle) {}
static void follow(int handle) {}
static long MPI_Comm_f2c(int handle) { return handle; }
static int MPI_Barrier(long comm) { return 0; }
static int MPI_Comm_size(long comm, int *size) { return 0; }
static void log_step(int step) {}
*/
import "C"

import (
	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/native"
)

func RootAsks(c *mpi.Comm) (err error) {
	if c.Rank() == 0 {
		_, err = native.Handle(c) // want `collective: .*Handle`
	}
	return err
}

func RootSolves(c *mpi.Comm, x []float64) error {
	h, err := native.Handle(c)
	if err != nil {
		return err
	}
	if c.Rank() == 0 {
		C.solve(C.int(h), (*C.double)(&x[0])) // want `collective: .*C\.solve`
	}
	return nil
}

func RootMeets(c *mpi.Comm) error {
	h, err := native.Handle(c)
	if err != nil {
		return err
	}
	if comm := C.MPI_Comm_f2c(C.int(h)); c.Rank() == 0 {
		C.MPI_Barrier(comm) // want `collective: .*C\.MPI_Barrier`
	}
	return nil
}

// Converges has a loop whose end the library may well agree on.
func Converges(c *mpi.Comm) error {
	h, err := native.Handle(c)
	if err != nil {
		return err
	}
	for x := C.double(c.Rank()); C.solve(C.int(h), &x) > 1e-9 && x > 0; {
		if err := c.Barrier(); err != nil {
			return err
		}
	}
	return nil
}

func TakesRoles(c *mpi.Comm) error {
	h, err := native.Handle(c)
	if err != nil {
		return err
	}
	if c.Rank() == 0 {
		var size C.int
		C.MPI_Comm_size(C.MPI_Comm_f2c(C.int(h)), &size)
		C.log_step(size)
		C.lead(C.int(h))
	} else {
		C.follow(C.int(h))
	}
	return c.Barrier()
}

func SolvesOnAHalf(c *mpi.Comm) error {
	half, err := c.Split(c.Rank()%2, 0)
	if err != nil {
		return err
	}
	defer half.Free()
	if c.Rank()%2 == 1 {
		return nil
	}
	h, err := native.Handle(half)
	if err == nil {
		C.lead(C.int(h))
	}
	return err
}
