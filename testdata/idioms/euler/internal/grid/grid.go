// Package grid builds the blocks and deals them out. A team of ranks takes
// whole blocks, and cuts each into strips across the channel.
package grid

import (
	"fmt"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"

	"euler/internal/casefile"
	"euler/internal/gas"
)

// Strip is this rank's rows of one block.
type Strip struct {
	Block  int
	NI, NJ int
	J0     int         // first row
	U      []gas.State // with one layer of ghosts

	cs *casefile.Case
}

// At indexes U; i and j run from -1.
func (s *Strip) At(i, j int) int { return (j+1)*(s.NI+2) + i + 1 }

// Row is the cells of row j, without the ghosts at its ends.
func (s *Strip) Row(j int) []gas.State { return s.U[s.At(0, j):s.At(s.NI, j)] }

// Column is the cells of column i, as a buffer.
func (s *Strip) Column(i int) *mpi.View[gas.State] {
	return mpi.Strided(s.U[s.At(i, 0):], s.NJ, 1, s.NI+2)
}

// Node is a grid point, in a block's own indices. Blocks have unit length.
func Node(cs *casefile.Case, block int, i, j float64) (x, y float64) {
	x = float64(block) + i/float64(cs.NI[block]) - float64(len(cs.NI))/2
	floor := cs.Bump * math.Exp(-12*x*x)
	eta := j / float64(cs.NJ)
	return x, floor + (1-floor)*eta*(0.4+0.6*eta)
}

func (s *Strip) node(i, j int) (x, y float64) {
	return Node(s.cs, s.Block, float64(i), float64(s.J0+j))
}

// Centre of a cell.
func (s *Strip) Centre(i, j int) (x, y float64) {
	return Node(s.cs, s.Block, float64(i)+0.5, float64(s.J0+j)+0.5)
}

// FaceI is the face between cells i-1 and i.
func (s *Strip) FaceI(i, j int) gas.Normal {
	x0, y0 := s.node(i, j)
	x1, y1 := s.node(i, j+1)
	return gas.Normal{X: y1 - y0, Y: x0 - x1}
}

// FaceJ is the face between cells j-1 and j.
func (s *Strip) FaceJ(i, j int) gas.Normal {
	x0, y0 := s.node(i, j)
	x1, y1 := s.node(i+1, j)
	return gas.Normal{X: y0 - y1, Y: x1 - x0}
}

// Part is one rank's share of the grid.
type Part struct {
	All          *mpi.Comm // every rank that has cells
	Team         *mpi.Comm // the ranks with the same blocks, from the lower wall up
	Below, Above int       // in Team
	Strips       []*Strip

	teamOf []int
}

// Partition is collective. Ranks that get no cells get nil.
func Partition(world *mpi.Comm, cs *casefile.Case, width int) (*Part, error) {
	if width <= 0 {
		width = 2 - world.Size()%2
	}
	width = min(width, world.Size(), cs.NJ)
	teams := min(world.Size()/width, len(cs.NI))
	color := 0
	if world.Rank() >= teams*width {
		color = mpi.Undefined
	}
	all, err := world.Split(color, world.Rank())
	if err != nil {
		return nil, fmt.Errorf("partition: %w", err)
	}
	if all == nil {
		return nil, nil
	}
	mine, level := all.Rank()/width, all.Rank()%width
	p := &Part{All: all, Below: level - 1, Above: level + 1}
	if p.Team, err = all.Split(mine, level); err != nil {
		return nil, fmt.Errorf("partition: %w", err)
	}
	if level == 0 {
		p.Below = mpi.ProcNull
	}
	if level == width-1 {
		p.Above = mpi.ProcNull
	}
	j0, j1 := level*cs.NJ/width, (level+1)*cs.NJ/width
	for b, ni := range cs.NI {
		p.teamOf = append(p.teamOf, b*teams/len(cs.NI))
		if p.teamOf[b] != mine {
			continue
		}
		s := &Strip{Block: b, NI: ni, NJ: j1 - j0, J0: j0, cs: cs}
		s.U = make([]gas.State, (s.NI+2)*(s.NJ+2))
		for k := range s.U {
			s.U[k] = gas.FreeStream(cs.Mach)
		}
		p.Strips = append(p.Strips, s)
	}
	return p, nil
}

// Holder is the rank in All with this rank's rows of a block, or ProcNull
// beyond the ends of the channel.
func (p *Part) Holder(block int) int {
	if block < 0 || block >= len(p.teamOf) {
		return mpi.ProcNull
	}
	return p.teamOf[block]*p.Team.Size() + p.Team.Rank()
}

// Free releases the communicators.
func (p *Part) Free() {
	p.Team.Free()
	p.All.Free()
}
