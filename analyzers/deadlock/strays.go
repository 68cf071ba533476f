package deadlock

import (
	"fmt"

	"github.com/mpivet/mpivet/analyzers/internal/census"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

func (c *check) Addressed(_ model.Thread, q *model.Request) { c.census.Add(q) }

// Explored reports a send that no receive can take, whichever ranks the data make its peers.
func (c *check) Explored(*code.Func, bool) {
	p, found := c.census.End()
	if !found || p.Difference == census.Type {
		return
	}
	f := finding.Fault{Check: name, At: p.Send.At, Keys: []*code.Place{p.Send.At, p.Recv.At}, Message: fmt.Sprintf(
		"no receive matches this %s, and no send the %s at %s, so both wait for ever; %s", p.Send.Call.Name, p.Recv.Call.Name, p.Recv.At, nearMiss(p.Send, p.Recv))}
	f.Note(p.Recv.At, "this receive has no partner either")
	p.Send.Comm.Owner.Ledger.Enter(f)
}
