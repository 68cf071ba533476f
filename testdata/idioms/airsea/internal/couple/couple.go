// Package couple maps a field between two groups that divide it differently.
package couple

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

const tagField = 30

// A Side is a run of world ranks.
type Side struct{ First, Ranks int }

func (s Side) span(member, cells int) (lo, hi int) {
	return member * cells / s.Ranks, (member + 1) * cells / s.Ranks
}

type route struct{ peer, lo, hi int }

// A Link joins this rank to those of the other side that share cells with it.
type Link struct {
	Cells  int
	world  *mpi.Comm
	routes []route
}

// Connect needs no messages: both sides work out the same overlaps.
func Connect(world *mpi.Comm, cells int, mine, other Side) *Link {
	lo, hi := mine.span(world.Rank()-mine.First, cells)
	l := &Link{Cells: hi - lo, world: world}
	for m := range other.Ranks {
		a, b := other.span(m, cells)
		if a, b = max(a, lo), min(b, hi); a < b {
			l.routes = append(l.routes, route{other.First + m, a - lo, b - lo})
		}
	}
	return l
}

// Swap gives out to the other side and fills in. Every rank goes from west
// to east, so that the blocking calls can't form a cycle.
func (l *Link) Swap(out, in []float64) error {
	for _, r := range l.routes {
		if _, err := l.world.Sendrecv(out[r.lo:r.hi], r.peer, tagField, in[r.lo:r.hi], r.peer, tagField); err != nil {
			return err
		}
	}
	return nil
}
