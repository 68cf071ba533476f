package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
)

// A checkpoint is a file with a header and then the whole grid. It says nothing
// of the ranks that wrote it, so any number can go on from it.
type checkpoint struct {
	world   *mpi.Comm
	path    string
	block   *block
	signals chan os.Signal
}

type header struct{ Cells, Steps int64 }

// newCheckpoint starts to listen for the scheduler's warning.
func newCheckpoint(world *mpi.Comm, path string, b *block) *checkpoint {
	c := &checkpoint{world, path, b, make(chan os.Signal, 1)}
	signal.Notify(c.signals, syscall.SIGTERM, os.Interrupt)
	return c
}

// keep saves the state if that is due or if any rank has had a signal, and reports whether to stop.
func (c *checkpoint) keep(done int, due bool) (stop bool, err error) {
	// A signal reaches the ranks in different steps, so they must agree on it.
	stop, err = mpi.AllreduceValue(c.world, len(c.signals) > 0, mpi.Or)
	if err != nil || !stop && !due {
		return false, err
	}
	return stop, c.save(done)
}

func (c *checkpoint) save(done int) error {
	f, err := mpifile.Create(c.world, c.path)
	if err != nil {
		return err
	}
	defer f.Discard()
	b := c.block
	if err := f.WriteOrdered(c.onFirstRank([]header{{int64(b.n), int64(done)}})); err != nil {
		return err
	}
	if err := f.WriteBlock(b.withoutGhosts(), []int{b.n, b.n, b.n}, b.first[:], b.size[:]); err != nil {
		return err
	}
	return f.Close()
}

// restore returns the number of steps that are done, which is 0 if there is no file yet.
func (c *checkpoint) restore() (done int, err error) {
	f, err := mpifile.Open(c.world, c.path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer f.Discard()
	b, saved := c.block, make([]header, 1)
	if err := f.ReadOrdered(c.onFirstRank(saved)); err != nil {
		return 0, err
	}
	if err := c.world.Bcast(saved, 0); err != nil {
		return 0, err
	}
	if saved[0].Cells != int64(b.n) {
		return 0, fmt.Errorf("%s is for -n %d", c.path, saved[0].Cells)
	}
	if err := f.ReadBlock(b.withoutGhosts(), []int{b.n, b.n, b.n}, b.first[:], b.size[:]); err != nil {
		return 0, err
	}
	return int(saved[0].Steps), f.Close()
}

func (c *checkpoint) onFirstRank(headers []header) []header {
	if c.world.Rank() != 0 {
		return nil
	}
	return headers
}

func (b *block) withoutGhosts() *mpi.View[float64] {
	return mpi.Block(b.now, []int{b.size[0] + 2, b.size[1] + 2, b.size[2] + 2}, []int{1, 1, 1}, b.size[:])
}
