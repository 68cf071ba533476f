// Petsc solves Poisson's equation, -d²u/dx² = 2 on (0, 1), with PETSc, and checks in Go that u is x(1-x).
// The even and the odd ranks each solve it, on communicators of their own.
//
//	CC=mpicc go build -o solve ./petsc && mpiexec -n 4 ./solve
package main

/*
#cgo LDFLAGS: -lpetsc
#include <petscksp.h>

// solve solves the n equations of the second difference with right-hand side f. This rank has
// count of them from first, and gets their unknowns in u. It is collective.
static PetscErrorCode solve(int handle, PetscInt n, PetscInt first, PetscInt count, double f, double *u) {
	MPI_Comm comm = MPI_Comm_f2c(handle);
	Mat a;
	Vec x, b;
	KSP ksp;
	PetscCall(MatCreateAIJ(comm, count, count, n, n, 3, NULL, 2, NULL, &a));
	for (PetscInt i = first; i < first + count; i++) {
		PetscInt columns[] = {i - 1, i, i + 1 < n ? i + 1 : -1}; // PETSc skips those below 0
		PetscScalar row[] = {-1, 2, -1};
		PetscCall(MatSetValues(a, 1, &i, 3, columns, row, INSERT_VALUES));
	}
	PetscCall(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
	PetscCall(MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY));
	PetscCall(VecCreateMPIWithArray(comm, 1, count, n, u, &x));
	PetscCall(VecDuplicate(x, &b));
	PetscCall(VecSet(b, f));
	PetscCall(KSPCreate(comm, &ksp));
	PetscCall(KSPSetOperators(ksp, a, a));
	PetscCall(KSPSetTolerances(ksp, 1e-12, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT));
	PetscCall(KSPSolve(ksp, b, x));
	PetscCall(KSPDestroy(&ksp));
	PetscCall(VecDestroy(&b));
	PetscCall(VecDestroy(&x));
	return MatDestroy(&a);
}

// start keeps PETSc from replacing Go's signal handlers. It finds MPI initialised, and so won't finalize it.
static PetscErrorCode start(void) {
	PetscCall(PetscOptionsSetValue(NULL, "-no_signal_handler", "true"));
	return PetscInitializeNoArguments();
}
*/
import "C"

import (
	"fmt"
	"math"
	"runtime"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/native"
)

const pointsPerRank = 50

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		runtime.LockOSThread() // PETSc expects to stay on one thread
		if err := check(C.start()); err != nil {
			return err
		}
		half, err := world.Split(world.Rank()%2, 0)
		if err != nil {
			return err
		}
		deviation, err := poisson(half)
		if err != nil {
			return err
		}
		if err := half.Free(); err != nil {
			return err
		}
		worst, err := mpi.AllreduceValue(world, deviation, mpi.Max)
		if err != nil {
			return err
		}
		if world.Rank() == 0 {
			fmt.Printf("largest error: %.6f\n", worst)
		}
		return check(C.PetscFinalize())
	})
}

// poisson solves the equation on c's ranks, and returns how far this rank's part is from the exact answer.
func poisson(c *mpi.Comm) (deviation float64, err error) {
	handle, err := native.Handle(c)
	if err != nil {
		return 0, err
	}
	n, first := pointsPerRank*c.Size(), pointsPerRank*c.Rank()
	h, u := 1/float64(n+1), make([]float64, pointsPerRank)
	err = check(C.solve(C.int(handle), C.PetscInt(n), C.PetscInt(first), pointsPerRank, C.double(2*h*h), (*C.double)(&u[0])))
	for i, got := range u {
		x := float64(first+i+1) * h
		deviation = max(deviation, math.Abs(got-x*(1-x)))
	}
	return deviation, err
}

func check(code C.PetscErrorCode) error {
	if code != 0 {
		return fmt.Errorf("PETSc failed with code %d", code)
	}
	return nil
}
