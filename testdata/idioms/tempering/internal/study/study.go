// Package study says what is to be computed, and presents the answers.
package study

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"tempering/internal/model"
	"tempering/internal/pt"
)

type Study struct {
	TeamSize int      `json:"team_size"`
	Data     DataSpec `json:"data"`
	Sweep    struct {
		Families    []model.Family `json:"families"`
		Orders      []int          `json:"orders"`
		PriorWidths []float64      `json:"prior_widths"`
	} `json:"sweep"`
	Sampler pt.Settings `json:"sampler"`
}

// A Task is one point of the sweep.
type Task struct {
	ID         int
	Family     model.Family
	Order      int
	PriorWidth float64
}

// Load sends rank 0's copy of the file round, and decodes it everywhere. Collective.
func Load(world *mpi.Comm, path string) (*Study, error) {
	var text []byte
	var readErr error
	if world.Rank() == 0 {
		text, readErr = os.ReadFile(path)
	}
	if err := world.Agree(readErr); err != nil {
		return nil, err
	}
	if err := world.Bcast(&text, 0); err != nil {
		return nil, err
	}
	s := &Study{TeamSize: 1, Sampler: pt.Defaults}
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.DisallowUnknownFields()
	if err := dec.Decode(s); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := s.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (s *Study) validate() error {
	if s.TeamSize < 1 {
		return errors.New("team_size must be positive")
	}
	if s.Data.Noise <= 0 {
		return errors.New("noise must be positive")
	}
	for _, t := range s.Tasks() {
		if t.Order < 0 || t.PriorWidth <= 0 {
			return fmt.Errorf("order %d with prior width %g is no model", t.Order, t.PriorWidth)
		}
	}
	return s.Sampler.Validate()
}

func (s *Study) Tasks() []Task {
	var tasks []Task
	for _, family := range s.Sweep.Families {
		for _, order := range s.Sweep.Orders {
			for _, width := range s.Sweep.PriorWidths {
				tasks = append(tasks, Task{ID: len(tasks), Family: family, Order: order, PriorWidth: width})
			}
		}
	}
	return tasks
}
