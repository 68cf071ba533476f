// A simulation reads its settings on the root, checkpoints in the background and restarts from the newest file.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type settings struct {
	Name   string
	Steps  int
	Every  int
	Folder string
}

func loadSettings(c *mpi.Comm) (*settings, error) {
	var data []byte
	var err error
	if c.Rank() == 0 {
		s := settings{Name: "decay", Steps: 9, Every: 4}
		if s.Folder, err = os.MkdirTemp("", "checkpoints"); err == nil {
			data, err = json.Marshal(s)
		}
	}
	if err := c.Agree(err); err != nil {
		return nil, err
	}
	if err := c.Bcast(&data, 0); err != nil {
		return nil, err
	}
	s := new(settings)
	if err := json.NewDecoder(bytes.NewReader(data)).Decode(s); err != nil {
		return nil, fmt.Errorf("settings: %w", err)
	}
	return s, nil
}

type state struct {
	Step   int
	Values []float64
}

type writer struct {
	comm    *mpi.Comm
	folder  string
	pending chan error
}

func (w *writer) path(step int) string {
	return filepath.Join(w.folder, fmt.Sprintf("%04d.%d", step, w.comm.Rank()))
}

func (w *writer) flush() error {
	if w.pending == nil {
		return nil
	}
	err := <-w.pending
	w.pending = nil
	return err
}

func (w *writer) save(s state) error {
	if err := w.flush(); err != nil {
		return err
	}
	s.Values = slices.Clone(s.Values)
	done := make(chan error, 1)
	w.pending = done
	go func() {
		data, err := json.Marshal(s)
		if err == nil {
			err = os.WriteFile(w.path(s.Step), data, 0o600)
		}
		done <- w.comm.Agree(err)
	}()
	return nil
}

func (w *writer) newest(limit int) (s state, found bool, err error) {
	mine := -1
	for step := limit; step >= 0 && mine < 0; step-- {
		if _, err := os.Stat(w.path(step)); err == nil {
			mine = step
		}
	}
	step, err := mpi.AllreduceValue(w.comm, mine, mpi.Min)
	if err != nil || step < 0 {
		return s, false, err
	}
	data, err := os.ReadFile(w.path(step))
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	s.Step = step
	return s, true, w.comm.Agree(err)
}

func simulate(world *mpi.Comm, cfg *settings, w *writer) (float64, error) {
	s, found, err := w.newest(cfg.Steps)
	if err != nil {
		return 0, err
	}
	if !found {
		s = state{Values: []float64{512}}
		if err := world.BarrierTag("fresh start"); err != nil {
			return 0, err
		}
	}
	var total float64
	for s.Step < cfg.Steps {
		s.Values[0] /= 2
		s.Step++
		if err := world.Allreduce(s.Values[0], &total, mpi.Max); err != nil {
			return 0, err
		}
		if cfg.Every > 0 && s.Step%cfg.Every == 0 {
			if err := w.save(s); err != nil {
				return 0, err
			}
		}
	}
	return total, w.flush()
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	cfg, err := loadSettings(world)
	if err != nil {
		return err
	}
	private, err := world.Dup()
	if err != nil {
		return err
	}
	defer private.Free()
	w := &writer{comm: private, folder: cfg.Folder}
	for range 2 {
		total, err := simulate(world, cfg, w)
		if err != nil {
			return err
		}
		if got, want := total, 1.0; got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	if err := world.Barrier(); err != nil {
		return err
	}
	if world.Rank() == 0 {
		return os.RemoveAll(cfg.Folder)
	}
	return nil
}
