// Package routing passes hydrographs down a network that is dealt out to ranks.
package routing

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"river/internal/catchment"
	"river/internal/hydro"
)

// Model is the network on one team of ranks.
type Model struct {
	Comm    *mpi.Comm
	Flow    map[int][]float64
	Mine    []int // upstream first
	ct      *catchment.Catchment
	balance hydro.Balance
}

// New deals the basins round robin, so that each level is spread out.
func New(c *mpi.Comm, ct *catchment.Catchment) *Model {
	m := &Model{Comm: c, ct: ct, Flow: map[int][]float64{}}
	for b := len(ct.Basins) - 1; b >= 0; b-- {
		if m.owner(b) == c.Rank() {
			m.Mine = append(m.Mine, b)
			m.Flow[b] = make([]float64, len(ct.Rain))
		}

	}

	return m
}

func (m *Model) owner(basin int) int {
	return basin % m.Comm.Size()
}

func (m *Model) addInflows(q []float64, basin int) error {
	buf := make([]float64, len(m.ct.Rain))
	for _, up := range m.ct.Tributaries(basin) {
		inflow := m.Flow[up]
		if from := m.owner(up); from != m.Comm.Rank() {
			if _, err := m.Comm.Recv(buf, from, up); err != nil {
				return fmt.Errorf("inflow of basin %d: %w", basin, err)
			}
			inflow = buf
		}

		for t, v := range inflow {
			q[t] += v
		}
	}

	return nil
}

// Simulate fills Flow. All ranks of the team pass the same parameters.
func (m *Model) Simulate(p hydro.Params) error {
	m.balance = hydro.Balance{}
	var sends []*mpi.Request
	for _, b := range m.Mine {
		basin := m.ct.Basins[b]
		q := m.Flow[b]
		clear(q)
		hydro.Runoff(q, basin, m.ct.Rain, p, &m.balance)
		if err := m.addInflows(q, b); err != nil {
			return err
		}

		hydro.Muskingum(q, basin, p)
		if basin.Down >= 0 && m.owner(basin.Down) != m.Comm.Rank() {
			sends = append(sends, m.Comm.Isend(q, m.owner(basin.Down), b))
		}

	}

	return mpi.WaitAll(sends...)
}

// Balance totals the last simulation on the team's first rank.
func (m *Model) Balance() (hydro.Balance, error) {
	total := m.balance
	if m.Comm.Rank() == 0 {
		err := m.Comm.Reduce(total[:], total[:], mpi.Sum, 0)
		return total, err
	}

	return total, m.Comm.Reduce(m.balance[:], nil, mpi.Sum, 0)
}
