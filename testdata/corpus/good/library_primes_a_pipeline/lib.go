// A step sends ahead, and receives what the step before has sent.
package lib

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

type Pipe struct {
	c        *mpi.Comm
	pending  *mpi.Request
	next, in float64
	primed   bool
}

func NewPipe(c *mpi.Comm) *Pipe { return &Pipe{c: c} }

// Step is collective.
func (p *Pipe) Step(x float64) error {
	n := p.c.Size()
	if p.primed {
		if _, err := p.c.Recv(&p.in, (p.c.Rank()+n-1)%n, 0); err != nil {
			return err
		}
	}
	if _, err := p.pending.Wait(); err != nil {
		return err
	}
	p.next, p.primed = x, true
	p.pending = p.c.Isend(&p.next, (p.c.Rank()+1)%n, 0)
	return nil
}
