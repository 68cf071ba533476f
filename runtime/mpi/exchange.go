package mpi

import (
	"github.com/mpivet/mpivet/runtime/internal/exchange"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A Transfer is one send or receive of an [Exchange].
type Transfer exchange.Transfer

// SendTo returns a transfer that sends buf to dest. buf is a slice, a view or a pointer to a flat
// value, and each run sends what it then holds.
func SendTo(buf any, dest, tag int) Transfer {
	return Transfer(exchange.To(site.Wrapper{}, buf, dest, tag))
}

// RecvFrom returns a transfer that fills buf from source. buf is as for [SendTo].
func RecvFrom(buf any, source, tag int) Transfer {
	return Transfer(exchange.From(site.Wrapper{}, buf, source, tag))
}

// An Exchange is a fixed set of transfers that is paired up and checked once, and then run many
// times. A run costs only its copies and allocates nothing. It involves only this rank's peers,
// is complete once each of them has started it too, and matches no other traffic.
type Exchange exchange.Exchange

// NewExchange plans an exchange. It is collective, and a rank may have no transfers.
//
// Transfers pair up by peer and tag, and then in the order given. [ProcNull] and the rank itself
// are peers; wildcards and resizable buffers are refused. Layouts and lengths must agree exactly.
// Otherwise, or if a transfer has no partner, or a receive overlaps another transfer, every rank
// gets an error that names both sides' lines.
//
// The exchange follows c's context, and outlives a Free of c.
func NewExchange(c *Comm, transfers ...Transfer) (*Exchange, error) {
	call := c.enter("NewExchange")
	plan := make([]exchange.Transfer, len(transfers))
	for i, t := range transfers {
		plan[i] = exchange.Transfer(t)
	}
	x, err := exchange.New(&call, plan)
	return (*Exchange)(x), call.Exit(err)
}

// Start starts a run. The buffers are in flight until its request is complete, and free between
// runs. A second Start before then is [ErrBuffer]. [Request.Cancel] does nothing to a run.
//
// So that Start need not allocate, it returns the same request again 16 runs later.
func (x *Exchange) Start() *Request { return (*Request)((*exchange.Exchange)(x).Start()) }

// Run is Start and Wait.
func (x *Exchange) Run() error { return (*exchange.Exchange)(x).Run() }

// Free ends this rank's use of x. A run that has started still completes.
// Freeing an exchange twice, or a nil one, is harmless.
func (x *Exchange) Free() error { return (*exchange.Exchange)(x).Free() }
