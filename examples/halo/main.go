// Halo solves a diffusion equation on a periodic 3D grid with a 27-point
// stencil, so each rank exchanges a halo with 26 neighbours in every step.
//
//	go generate ./examples/halo
//	mpigo -n 8 ./examples/halo
//
// The initial state is a wave that the stencil only scales, so the exact result
// is known and is checked. The checksum is the same for any number of ranks.
// With -time, it also reports the time spent communicating and computing.
//
// With -checkpoint FILE, it goes on from that file if there is one, on any number of
// ranks. It saves its state there now and then, and before it stops for SIGTERM or Ctrl-C.
package main

import (
	"errors"
	"flag"
	"fmt"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

//go:generate go tool mpigen

//mpi:scope Halo
type halo struct {
	// Face is the layer of cells that borders one neighbour. Its key is the
	// direction of travel, since one rank can be the neighbour on several sides.
	Face []float64 `mpi:"message,keyed"`

	// Start lines the ranks up before the clocks run.
	Start struct{} `mpi:"barrier"`

	// Residual is the greatest distance from the exact solution.
	Residual float64 `mpi:"allreduce,op=max"`

	// Checksum covers every bit of the result.
	Checksum uint64 `mpi:"reduce,op=sum"`

	// Times holds the slowest rank's time for communication, and for computation.
	Times [2]time.Duration `mpi:"reduce,op=max"`
}

const tolerance = 1e-10

var (
	cells = flag.Int("n", 48, "cells along each axis of the whole grid")
	steps = flag.Int("steps", 50, "time steps")
	timed = flag.Bool("time", false, "report the time spent communicating and computing")
	saved = flag.String("checkpoint", "", "save the state in this `file`, and go on from it")
	every = flag.Int("every", 10, "steps between checkpoints")
)

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	if *steps < 0 || *every < 1 {
		return errors.New("-steps is negative, or -every is not positive")
	}
	grid, err := newGrid(*cells, world.Rank(), world.Size())
	if err != nil {
		return err
	}
	h, err := NewHalo(world)
	if err != nil {
		return err
	}
	defer h.Free()

	block := newBlock(grid)
	var file *checkpoint
	done := 0
	if *saved != "" {
		file = newCheckpoint(world, *saved, block)
		if done, err = file.restore(); err != nil {
			return err
		}
		if done > *steps {
			return fmt.Errorf("%s is already at step %d", *saved, done)
		}
		if done > 0 && world.Rank() == 0 {
			fmt.Println("going on from step", done)
		}
	}
	// The block's two arrays take turns, and so do their exchanges.
	now, err := newBoundary(h, grid, block.now)
	if err != nil {
		return err
	}
	defer now.Free()
	next, err := newBoundary(h, grid, block.next)
	if err != nil {
		return err
	}
	defer next.Free()

	if err := h.BarrierStart(); err != nil {
		return err
	}
	var communication, computation time.Duration
	for done < *steps {
		start := time.Now()
		if err := now.Run(); err != nil {
			return err
		}
		exchanged := time.Now()
		block.step()
		now, next = next, now
		communication += exchanged.Sub(start)
		computation += time.Since(exchanged)
		if done++; file == nil {
			continue
		}
		if stop, err := file.keep(done, done%*every == 0 || done == *steps); err != nil {
			return err
		} else if stop {
			if world.Rank() == 0 {
				fmt.Println("stopped, with a checkpoint of step", done)
			}
			return nil
		}
	}
	return report(h, block, [2]time.Duration{communication, computation})
}

// report verifies the result, and prints it on rank 0.
func report(h *Halo, block *block, times [2]time.Duration) error {
	residual, err := h.AllreduceResidual(block.residual(*steps))
	if err != nil {
		return err
	}
	if !(residual <= tolerance) {
		return fmt.Errorf("the result is off by %g", residual)
	}
	checksum, err := h.ReduceChecksum(block.checksum(), 0)
	if err != nil {
		return err
	}
	slowest, err := h.ReduceTimes(times, 0)
	if err != nil || h.Rank() != 0 {
		return err
	}
	fmt.Printf("verified: %d^3 cells, %d steps, checksum %016x\n", *cells, *steps, checksum)
	if *timed {
		fmt.Printf("communication %.6f s, computation %.6f s\n", slowest[0].Seconds(), slowest[1].Seconds())
	}
	return nil
}
