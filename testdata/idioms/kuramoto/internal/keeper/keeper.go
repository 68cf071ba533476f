// Package keeper watches the clock and keeps checkpoints.
package keeper

import (
	"encoding/json"
	"os"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// The things that can be due.
const (
	Checkpoint = 1 << iota
	Stop
)

type state struct {
	Step  int
	Phase []float64
}

// A Keeper has one rank's view of the time.
type Keeper struct {
	comm            *mpi.Comm
	path            string
	every           time.Duration
	deadline, saved time.Time
}

// New starts the clock.
func New(c *mpi.Comm, path string, wall, every time.Duration) *Keeper {
	return &Keeper{c, path, every, time.Now().Add(wall), time.Now()}
}

// Poll returns what is due by any rank's clock.
func (k *Keeper) Poll() (int, error) {
	due := 0
	if time.Since(k.saved) > k.every {
		due |= Checkpoint
	}
	if time.Now().After(k.deadline) {
		due |= Stop
	}
	return mpi.AllreduceValue(k.comm, due, mpi.BitOr)
}

// Save writes a checkpoint, or fails on all ranks.
func (k *Keeper) Save(step int, phase []float64) error {
	s := state{Step: step}
	if err := k.comm.Gatherv(phase, &s.Phase, nil, 0); err != nil {
		return err
	}
	var err error
	if k.comm.Rank() == 0 {
		var raw []byte
		if raw, err = json.Marshal(s); err == nil {
			err = os.WriteFile(k.path, raw, 0o644)
		}
	}
	k.saved = time.Now()
	return k.comm.Agree(err)
}

// Load fills phase from the checkpoint, and returns its step.
func (k *Keeper) Load(phase []float64, counts []int) (int, error) {
	var s state
	var err error
	if k.comm.Rank() == 0 {
		var raw []byte
		if raw, err = os.ReadFile(k.path); err == nil {
			err = json.Unmarshal(raw, &s)
		}
	}
	if err := k.comm.Agree(err); err != nil {
		return 0, err
	}
	if err := k.comm.Scatterv(s.Phase, counts, phase, 0); err != nil {
		return 0, err
	}
	return mpi.BcastValue(k.comm, s.Step, 0)
}
