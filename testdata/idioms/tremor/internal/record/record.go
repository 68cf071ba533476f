// Package record keeps the seismograms of one shot.
package record

import (
	"bufio"
	"encoding/binary"
	"errors"
	"math"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"tremor/internal/grid"
	"tremor/internal/survey"
)

// A trace's tag is tagTrace plus the number of its station.
const tagTrace = 100

type geophone struct {
	station, cell int
	trace         []float32
}

// Spread is this rank's share of the stations.
type Spread struct {
	comm   *mpi.Comm
	phones []geophone
	total  int
	steps  int
}

// Lay finds the stations in this rank's patch. It is collective.
func Lay(g *grid.Grid, stations []survey.Point, steps int) (*Spread, error) {
	comm, err := g.Cart.Dup()
	if err != nil {
		return nil, err
	}
	s := &Spread{comm: comm, total: len(stations), steps: steps}
	for n, p := range stations {
		if k, mine := g.Locate(p.X, p.Z); mine {
			s.phones = append(s.phones, geophone{n, k, make([]float32, steps)})
		}
	}
	return s, nil
}

func (s *Spread) Close() error { return s.comm.Free() }

func (s *Spread) Sample(step int, vz []float32) {
	for _, p := range s.phones {
		p.trace[step] = vz[p.cell]
	}
}

// Section is the traces of all stations.
type Section [][]float32

// Collect returns the section on the team's rank 0, and nil elsewhere.
func (s *Spread) Collect() (Section, error) {
	var reqs []*mpi.Request
	var section Section
	if s.comm.Rank() == 0 {
		section = make(Section, s.total)
		for n := range section {
			section[n] = make([]float32, s.steps)
			reqs = append(reqs, s.comm.Irecv(section[n], mpi.AnySource, tagTrace+n))
		}
	}
	for _, p := range s.phones {
		reqs = append(reqs, s.comm.Isend(p.trace, 0, tagTrace+p.station))
	}
	if err := mpi.WaitAll(reqs...); err != nil {
		return nil, err
	}
	return section, nil
}

// Loudest returns the greatest amplitude in the section.
func (sec Section) Loudest() (peak float64) {
	for _, trace := range sec {
		for _, v := range trace {
			peak = max(peak, math.Abs(float64(v)))
		}
	}
	return peak
}

// FirstBreak returns the earliest sample that rises above a level.
func (sec Section) FirstBreak(level float64) int {
	first := len(sec[0])
	for _, trace := range sec {
		for i, v := range trace[:first] {
			if math.Abs(float64(v)) > level {
				first = i
				break
			}
		}
	}
	return first
}

// Save writes the traces one after another.
func (sec Section) Save(path string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	for _, trace := range sec {
		err = errors.Join(err, binary.Write(w, binary.LittleEndian, trace))
	}
	return errors.Join(err, w.Flush(), f.Close())
}
