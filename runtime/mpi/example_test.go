package mpi_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strconv"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// The examples run as jobs of one rank. Each prints the same on any number of ranks.

// The ranks share the terms of an integral for π. Run a program like this with mpigo -n 4.
func Example() {
	mpi.Main(func(world *mpi.Comm) error {
		const steps = 10_000
		part := 0.0
		for i := world.Rank(); i < steps; i += world.Size() {
			x := (float64(i) + 0.5) / steps
			part += 4 / (1 + x*x) / steps
		}
		pi, err := mpi.AllreduceValue(world, part, mpi.Sum)
		if err != nil {
			return err
		}
		if world.Rank() == 0 {
			fmt.Printf("%.6f\n", pi)
		}
		return nil
	})
	// Output: 3.141593
}

func ExampleInit() {
	env, err := mpi.Init(mpi.WithStrict(), mpi.WithInitTimeout(5*time.Minute))
	if err != nil {
		log.Fatal(err)
	}
	if env.World().Rank() == 0 {
		fmt.Println("all ranks have joined")
	}
	if err := env.Finalize(); err != nil {
		log.Fatal(err)
	}
	// Output: all ranks have joined
}

// Only rank 0 reads the input, but all ranks learn that it was bad and can leave together.
func ExampleComm_Agree() {
	mpi.Main(func(world *mpi.Comm) error {
		var local error
		if world.Rank() == 0 {
			_, local = strconv.Atoi("ten")
		}
		err := world.Agree(local)
		if failed, ok := errors.AsType[*mpi.RankError](err); ok {
			if world.Rank() == 0 {
				fmt.Println(failed.Rank, failed.Message)
			}
			return nil
		}
		return err
	})
	// Output: 0 strconv.Atoi: parsing "ten": invalid syntax
}

// Each rank waits a short while for a message that may never come.
func ExampleComm_WithContext() {
	mpi.Main(func(world *mpi.Comm) error {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
		defer cancel()
		var command string
		_, err := world.WithContext(ctx).Recv(&command, mpi.AnySource, mpi.AnyTag)
		if !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		if world.Rank() == 0 {
			fmt.Println("no command")
		}
		return nil
	})
	// Output: no command
}

func ExampleAlloc() {
	mpi.Main(func(world *mpi.Comm) error {
		field := mpi.Alloc[float64](1 << 20)
		defer mpi.Free(field)
		if world.Rank() == 0 {
			field[7] = 1.5
		}
		if err := world.Bcast(field, 0); err != nil {
			return err
		}
		if world.Rank() == world.Size()-1 {
			fmt.Println(field[6:9])
		}
		return nil
	})
	// Output: [0 1.5 0]
}
