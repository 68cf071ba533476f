package scope

import (
	"github.com/mpivet/mpivet/runtime/internal/exchange"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// SendTo is mpi.SendTo for a transfer that pairs only with one of the same field.
func (p *Port) SendTo(buf any, dest, tag int) mpi.Transfer {
	return mpi.Transfer(exchange.To(p.wrapper, buf, dest, tag))
}

// RecvFrom is mpi.RecvFrom for a transfer that pairs only with one of the same field.
func (p *Port) RecvFrom(buf any, source, tag int) mpi.Transfer {
	return mpi.Transfer(exchange.From(p.wrapper, buf, source, tag))
}

// NewExchange is mpi.NewExchange on the scope's ranks.
func (s *Scope) NewExchange(transfers []mpi.Transfer) (*mpi.Exchange, error) {
	return mpi.NewExchange(s.whole(), transfers...)
}
