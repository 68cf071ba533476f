// Linked mixes calls of Go with those of ../solver.c, on four ranks.
package main

/*
#cgo LDFLAGS: -lsolver
int solver_inits(void);
int solver_finalizes(void);
int solver_digits(int handle, int digit, int nap_ms);
void solver_start_send(int to);
void solver_finish_send(void);
void solver_receive(void);
*/
import "C"

import (
	"fmt"
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/native"
)

func main() {
	var rank int
	mpi.Main(func(world *mpi.Comm) error {
		rank = world.Rank()
		switch os.Args[1] {
		case "mismatch":
			if rank == 3 {
				return world.Barrier()
			}
			_, err := native.Handle(world)
			return err
		case "deadlock":
			_, err := world.Recv(new(int), (rank+1)%world.Size(), 0)
			return err
		}
		return mix(world)
	})
	if rank == 0 {
		fmt.Println("initialised", C.solver_inits(), "finalized", C.solver_finalizes())
	}
}

func mix(world *mpi.Comm) error {
	rank := world.Rank()
	many, _ := strconv.Atoi(os.Getenv("COMMUNICATORS"))
	for i := range 1 + many {
		self, err := world.Self()
		if err == nil {
			err = digits(self, rank, 0, rank+1)
		}
		if err != nil {
			return fmt.Errorf("communicator %d: %w", i, err)
		}
		self.Free()
	}
	half, err := world.Split(rank%2, -rank)
	if err != nil {
		return err
	}
	// Two ranks stay in C, for longer than the watchdog waits, while the others are in a barrier.
	if rank%2 == 0 {
		if err := digits(half, rank, 800, 31); err != nil {
			return err
		}
	}
	if err := world.Barrier(); err != nil {
		return err
	}
	if err := digits(half, rank, 0, []int{31, 42}[rank%2]); err != nil {
		return err
	}
	// A message of C's moves while its sender is in a call of Go's.
	if rank == 0 {
		C.solver_start_send(3)
		defer C.solver_finish_send()
	} else if rank == 3 {
		C.solver_receive()
	}
	if err := world.Barrier(); err != nil {
		return err
	}
	return digits(world, rank, 0, 1234)
}

func digits(c *mpi.Comm, rank, nap, want int) error {
	handle, err := native.Handle(c)
	if err != nil {
		return err
	}
	if got := int(C.solver_digits(C.int(handle), C.int(rank+1), C.int(nap))); got != want {
		return fmt.Errorf("the library saw the ranks %d, want %d", got, want)
	}
	return nil
}
