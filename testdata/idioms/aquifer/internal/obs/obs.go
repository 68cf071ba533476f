// Package obs samples the monitoring wells.
package obs

import (
	"fmt"
	"io"

	"github.com/mpivet/mpivet/runtime/mpi"

	"aquifer/site"
	"aquifer/strip"
)

const tagSample = 100

type sample struct {
	Point           int32
	Day, Head, Conc float64
}

// Network keeps the hydrographs on the root.
type Network struct {
	st     *strip.Strip
	points []site.Point
	series [][]sample
}

// New makes an empty record.
func New(st *strip.Strip, points []site.Point) *Network {
	return &Network{st: st, points: points, series: make([][]sample, len(points))}
}

// Record has each point's owner report to the root.
func (n *Network) Record(day float64, head, conc strip.Field) error {
	for id, p := range n.points {
		owner := n.st.Owner(p.J)
		var s sample
		if n.st.Has(p.J) {
			k := n.st.Index(p.I, p.J)
			s = sample{int32(id), day, head[k], conc[k]}
		}
		switch {
		case owner == 0:
		case n.st.Root():
			if _, err := n.st.Comm.Recv(&s, owner, tagSample); err != nil {
				return fmt.Errorf("%s: %w", p.Name, err)
			}
		case n.st.Has(p.J):
			if err := n.st.Comm.Send(s, 0, tagSample); err != nil {
				return fmt.Errorf("%s: %w", p.Name, err)
			}
		}
		if n.st.Root() {
			n.series[id] = append(n.series[id], s)
		}
	}
	return nil
}

// Print writes the hydrographs. Only the root has any.
func (n *Network) Print(w io.Writer) {
	for id, series := range n.series {
		for _, s := range series {
			fmt.Fprintf(w, "%-8s day %6.1f head %8.4f conc %9.5f\n", n.points[id].Name, s.Day, s.Head, s.Conc)
		}
	}
}

// Peak is the highest concentration anywhere.
func (n *Network) Peak(conc strip.Field) (float64, error) {
	peak := 0.0
	for _, c := range n.st.Own(conc) {
		peak = max(peak, c)
	}
	return mpi.AllreduceValue(n.st.Comm, peak, mpi.Max)
}
