// Package stats receives through a pointer to a pointer.
package stats

import (
	"fmt"
	"io"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// A Meter adds up samples. With a nil Comm it is local.
type Meter struct {
	Comm *mpi.Comm
	Root int
	Out  io.Writer // may be nil on any rank
	n    int
	sum  float64
}

func (m *Meter) Add(x float64) { m.n, m.sum = m.n+1, m.sum+x }

func (m *Meter) isRoot() bool { return m.Comm == nil || m.Comm.Rank() == m.Root }

// Report is collective.
func (m *Meter) Report(label string) error {
	totals := [2]float64{float64(m.n), m.sum}
	if m.Comm != nil && m.Comm.Size() > 1 {
		if err := m.Comm.Reduce(totals, &totals, mpi.Sum, m.Root); err != nil {
			return err
		}
	}
	if !m.isRoot() || m.Out == nil || totals[0] == 0 {
		return nil
	}
	_, err := fmt.Fprintln(m.Out, label, totals[1]/totals[0])
	return err
}

// Collect sends data to the root, which calls visit for each rank's.
func (m *Meter) Collect(data []float64, tag int, visit func(int, []float64)) error {
	if !m.isRoot() {
		return m.Comm.Send(data, m.Root, tag)
	}
	visit(m.Root, data)
	if m.Comm == nil {
		return nil
	}
	for r := range m.Comm.Size() {
		if r == m.Root {
			continue
		}
		theirs := new([]float64)                                // BUG: buftype
		if _, err := m.Comm.Recv(&theirs, r, tag); err != nil { // BUG: buftype
			return err
		}
		visit(r, *theirs) // BUG: buftype
	}
	return nil
}
