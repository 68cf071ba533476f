// Package site describes the aquifer, its wells and its monitoring network.
// Units are metres and days.
package site

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Point is a named cell.
type Point struct {
	Name string
	I, J int
}

// Well injects (positive rate) or pumps. A pump trips when the head falls below MinHead.
type Well struct {
	Point
	Rate, Conc, MinHead float64
}

// Period is a stress period, in which the wells do not change.
type Period struct {
	Days  float64
	Steps int
	Wells []Well
}

// Site is the whole input.
type Site struct {
	NX, NY                   int
	Cell, Thickness          float64
	Porosity, Storage        float64
	Conductivity, Dispersion float64
	HeadWest, HeadEast       float64
	Periods                  []Period
	Observations             []Point
}

// Load reads the file on rank 0, and decodes it everywhere.
func Load(comm *mpi.Comm, path string) (*Site, error) {
	var raw []byte
	if comm.Rank() == 0 {
		var err error
		if raw, err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	if err := comm.Bcast(&raw, 0); err != nil {
		return nil, err
	}
	s := new(Site)
	if err := json.Unmarshal(raw, s); err != nil {
		return nil, err
	}
	return s, s.validate()
}

func (s *Site) validate() error {
	if s.NX < 2 || s.NY < 1 {
		return errors.New("the grid is too small")
	}
	if min(s.Cell, s.Thickness, s.Porosity, s.Storage, s.Conductivity) <= 0 || s.Dispersion < 0 {
		return errors.New("aquifer properties must be positive")
	}
	points := append([]Point(nil), s.Observations...)
	for n, p := range s.Periods {
		if p.Days <= 0 || p.Steps < 1 {
			return fmt.Errorf("period %d is empty", n+1)
		}
		for _, w := range p.Wells {
			points = append(points, w.Point)
		}
	}
	for _, p := range points {
		if p.I < 0 || p.I >= s.NX || p.J < 0 || p.J >= s.NY {
			return fmt.Errorf("%s is outside the grid", p.Name)
		}
	}
	return nil
}

// Transmissivity returns a synthetic field of sand channels, row by row.
func (s *Site) Transmissivity() []float64 {
	t := make([]float64, 0, s.NX*s.NY)
	for j := range s.NY {
		for i := range s.NX {
			channel := math.Sin(0.9*float64(j) + math.Cos(0.4*float64(i)))
			t = append(t, s.Conductivity*s.Thickness*math.Exp(channel))
		}
	}
	return t
}
