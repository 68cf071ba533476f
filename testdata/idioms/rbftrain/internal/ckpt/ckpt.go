// Package ckpt saves the state of training in the background.
package ckpt

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"

	"rbftrain/internal/coll"
)

// Progress is the head of the file. The tensors follow it.
type Progress struct {
	Epoch, Stalled int64
	Best           float64
}

type snapshot struct {
	Progress
	values []float32
}

// A Saver writes snapshots in order, each rank a stripe of the values.
type Saver struct {
	comm  *mpi.Comm
	path  string
	queue chan snapshot
	done  chan error
}

// NewSaver is collective.
func NewSaver(c *mpi.Comm, path string) (*Saver, error) {
	own, err := c.Dup()
	if err != nil {
		return nil, err
	}
	s := &Saver{comm: own, path: path, queue: make(chan snapshot, 1), done: make(chan error, 1)}
	go func() {
		var errs []error
		for snap := range s.queue {
			errs = append(errs, s.write(snap))
		}
		s.done <- errors.Join(errs...)
	}()
	return s, nil
}

// Save copies the tensors and queues them. All ranks must call it alike.
func (s *Saver) Save(p Progress, tensors [][]float32) {
	s.queue <- snapshot{p, slices.Concat(tensors...)}
}

// Close waits for the snapshots in the queue.
func (s *Saver) Close() error {
	close(s.queue)
	err := <-s.done
	return errors.Join(err, s.comm.Free())
}

func (s *Saver) write(snap snapshot) error {
	f, err := mpifile.Create(s.comm, s.path)
	if err != nil {
		return err
	}
	defer f.Discard()
	var head []Progress
	if s.comm.Rank() == 0 {
		head = append(head, snap.Progress)
	}
	if err := f.WriteOrdered(head); err != nil {
		return err
	}
	lo, hi := coll.Span(len(snap.values), s.comm.Size(), s.comm.Rank())
	if err := f.WriteOrdered(snap.values[lo:hi]); err != nil {
		return err
	}
	return f.Close()
}

const headBytes = 24

// Load fills the tensors, and reports whether there was a checkpoint. It is collective.
func Load(c *mpi.Comm, path string, tensors [][]float32) (p Progress, found bool, err error) {
	f, err := mpifile.Open(c, path)
	if errors.Is(err, fs.ErrNotExist) {
		return p, false, nil
	}
	if err != nil {
		return p, false, err
	}
	defer f.Discard()
	values := slices.Concat(tensors...)
	err = coll.OnRoot(c, func() error {
		size, err := f.Size()
		if err != nil {
			return err
		}
		if size != headBytes+4*int64(len(values)) {
			return fmt.Errorf("%s is of another model", path)
		}
		return errors.Join(f.ReadAt(&p, 0), f.ReadAt(values, headBytes))
	})
	if err != nil {
		return p, false, err
	}
	if err := c.Bcast(&p, 0); err != nil {
		return p, false, err
	}
	if err := c.Bcast(values, 0); err != nil {
		return p, false, err
	}
	for _, t := range tensors {
		values = values[copy(t, values):]
	}
	return p, true, f.Close()
}
