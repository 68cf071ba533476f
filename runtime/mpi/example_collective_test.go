package mpi_test

import (
	"errors"
	"fmt"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// If a rank skipped one of these barriers, all would get ErrMismatch at the next,
// where barriers without tags would pair up wrongly.
func ExampleComm_BarrierTag() {
	mpi.Main(func(world *mpi.Comm) error {
		for _, phase := range []string{"written", "read"} {
			if err := world.BarrierTag(phase); err != nil {
				return err
			}
			if world.Rank() == 0 {
				fmt.Println("all have", phase)
			}
		}
		return nil
	})
	// Output:
	// all have written
	// all have read
}

func ExampleBcastValue() {
	type config struct {
		Steps     int
		Tolerance float64
	}
	mpi.Main(func(world *mpi.Comm) error {
		var c config
		if world.Rank() == 0 {
			c = config{Steps: 100, Tolerance: 1e-6}
		}
		c, err := mpi.BcastValue(world, c, 0)
		if world.Rank() == world.Size()-1 {
			fmt.Printf("%+v\n", c)
		}
		return err
	})
	// Output: {Steps:100 Tolerance:1e-06}
}

// The ranks add up their histograms in place.
func ExampleComm_Allreduce() {
	mpi.Main(func(world *mpi.Comm) error {
		histogram := make([]int, 3)
		for i := world.Rank(); i < 100; i += world.Size() {
			histogram[i*i%3]++
		}
		err := world.Allreduce(histogram, histogram, mpi.Sum)
		if world.Rank() == 0 {
			fmt.Println(histogram)
		}
		return err
	})
	// Output: [34 66 0]
}

func ExampleComm_Iallreduce() {
	mpi.Main(func(world *mpi.Comm) error {
		residual, worst := 0.5/float64(1+world.Rank()), 0.0
		request := world.Iallreduce(residual, &worst, mpi.Max)
		// Work that does not need worst goes here.
		if _, err := request.Wait(); err != nil {
			return err
		}
		if world.Rank() == 0 {
			fmt.Println(worst)
		}
		return nil
	})
	// Output: 0.5
}

// With a resizable receive buffer, the runtime finds out the counts.
func ExampleComm_Gatherv() {
	mpi.Main(func(world *mpi.Comm) error {
		const n = 7
		var squares, all []int
		for i := n * world.Rank() / world.Size(); i < n*(world.Rank()+1)/world.Size(); i++ {
			squares = append(squares, i*i)
		}
		err := world.Gatherv(squares, &all, nil, 0)
		if world.Rank() == 0 {
			fmt.Println(all)
		}
		return err
	})
	// Output: [0 1 4 9 16 25 36]
}

// Each rank finds where its part of a file starts.
func ExampleComm_Exscan() {
	mpi.Main(func(world *mpi.Comm) error {
		const total = 1000
		length, offset := (total+world.Rank())/world.Size(), 0
		err := world.Exscan(length, &offset, mpi.Sum)
		if world.Rank() == world.Size()-1 {
			fmt.Println("the last part ends at", offset+length)
		}
		return err
	})
	// Output: the last part ends at 1000
}

func ExampleNewOp() {
	type interval struct{ Low, High float64 }
	hull := mpi.NewOp("hull", func(a, b interval) interval {
		return interval{min(a.Low, b.Low), max(a.High, b.High)}
	})
	mpi.Main(func(world *mpi.Comm) error {
		rank, size := float64(world.Rank()), float64(world.Size())
		whole, err := mpi.AllreduceValue(world, interval{rank / size, (rank + 1) / size}, hull)
		if world.Rank() == 0 {
			fmt.Println(whole)
		}
		return err
	})
	// Output: {0 1}
}

func ExampleLoc() {
	mpi.Main(func(world *mpi.Comm) error {
		energy := mpi.Loc[float64]{Value: float64(world.Rank()) - 2.5, Rank: world.Rank()}
		lowest, err := mpi.AllreduceValue(world, energy, mpi.MinLoc)
		if world.Rank() == 0 {
			fmt.Println("rank", lowest.Rank, "has", lowest.Value)
		}
		return err
	})
	// Output: rank 0 has -2.5
}

// Every fourth rank joins a communicator of writers.
func ExampleComm_Split() {
	mpi.Main(func(world *mpi.Comm) error {
		color := mpi.Undefined
		if world.Rank()%4 == 0 {
			color = 0
		}
		writers, err := world.Split(color, world.Rank())
		if err != nil || writers == nil {
			return err
		}
		defer writers.Free()
		if writers.Rank() == 0 {
			fmt.Println("the first writer is rank", world.Rank())
		}
		return writers.Barrier()
	})
	// Output: the first writer is rank 0
}

// Goroutines that run collectives at the same time each need a communicator of their own.
func ExampleComm_Dup() {
	mpi.Main(func(world *mpi.Comm) error {
		var wg sync.WaitGroup
		var results [2]int
		var errs [2]error
		for i := range results {
			own, err := world.Dup()
			if err != nil {
				return err
			}
			wg.Go(func() { results[i], errs[i] = mpi.AllreduceValue(own, 10*i+own.Rank(), mpi.Min) })
		}
		wg.Wait()
		if world.Rank() == 0 {
			fmt.Println(results)
		}
		return errors.Join(errs[:]...)
	})
	// Output: [0 10]
}

// Data moves down a grid with edges, so nothing reaches the top row.
func ExampleComm_Cart() {
	mpi.Main(func(world *mpi.Comm) error {
		dims, err := mpi.Dims(world.Size(), 0, 0)
		if err != nil {
			return err
		}
		grid, err := world.Cart(dims, nil)
		if err != nil {
			return err
		}
		above, below, err := grid.Shift(0, 1)
		if err != nil {
			return err
		}
		ghost := -1
		_, err = grid.Sendrecv(grid.Rank(), below, 0, &ghost, above, 0)
		if grid.Rank() == 0 {
			fmt.Println(grid.Coords(), above == mpi.ProcNull, ghost)
		}
		return err
	})
	// Output: [0 0] true -1
}

func ExampleDims() {
	fmt.Println(mpi.Dims(12, 0, 0))
	fmt.Println(mpi.Dims(12, 0, 2, 0))
	// Output:
	// [4 3] <nil>
	// [3 2 2] <nil>
}
