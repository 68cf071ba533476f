package solver

import (
	"github.com/mpivet/mpivet/runtime/mpi"

	"euler/internal/grid"
)

// Interface b lies between blocks b-1 and b; each direction has its tag.
func tagDownstream(face int) int { return 2 * face }
func tagUpstream(face int) int   { return 2*face + 1 }

// connect pairs up the block interfaces. The ghosts at the inlet and the
// outlet are never received into, and so keep the free stream.
func connect(p *grid.Part) (*mpi.Exchange, error) {
	var plan []mpi.Transfer
	for _, s := range p.Strips {
		west, east := p.Holder(s.Block-1), p.Holder(s.Block+1)
		plan = append(plan,
			mpi.SendTo(s.Column(0), west, tagUpstream(s.Block)),
			mpi.RecvFrom(s.Column(-1), west, tagDownstream(s.Block)),
			mpi.SendTo(s.Column(s.NI-1), east, tagDownstream(s.Block+1)),
			mpi.RecvFrom(s.Column(s.NI), east, tagUpstream(s.Block+1)))
	}
	return mpi.NewExchange(p.All, plan...)
}

const (
	tagUp = 200 + iota
	tagDown
)

// swapRows fills the ghost rows of a strip, from its team or from the walls.
func swapRows(p *grid.Part, s *grid.Strip) error {
	if _, err := p.Team.Sendrecv(s.Row(s.NJ-1), p.Above, tagUp, s.Row(-1), p.Below, tagUp); err != nil {
		return err
	}
	if _, err := p.Team.Sendrecv(s.Row(0), p.Below, tagDown, s.Row(s.NJ), p.Above, tagDown); err != nil {
		return err
	}
	for i := range s.NI {
		if p.Below == mpi.ProcNull {
			s.U[s.At(i, -1)] = s.U[s.At(i, 0)].Mirror(s.FaceJ(i, 0))
		}
		if p.Above == mpi.ProcNull {
			s.U[s.At(i, s.NJ)] = s.U[s.At(i, s.NJ-1)].Mirror(s.FaceJ(i, s.NJ))
		}
	}
	return nil
}
