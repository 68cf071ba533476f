package deadlock

import (
	"cmp"
	"fmt"

	"github.com/mpivet/mpivet/analyzers/internal/census"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

func (c *check) Addressed(_ model.Thread, q *model.Request) {
	c.census.Add(q)
	c.late.note(q)
}

// Explored reports a send that no receive can take, whichever ranks the data make its peers.
func (c *check) Explored(*code.Func, bool) {
	p, found := c.census.End()
	if !found || p.Difference == census.Type {
		return
	}
	if p.Send == nil || p.Recv == nil {
		reportLonely(cmp.Or(p.Send, p.Recv))
		return
	}
	f := finding.Fault{Check: name, At: p.Send.At, Keys: []*code.Place{p.Send.At, p.Recv.At}, Message: fmt.Sprintf(
		"no receive matches this %s, and no send the %s at %s, so both wait for ever; %s", p.Send.Call.Name, p.Recv.Call.Name, p.Recv.At, nearMiss(p.Send, p.Recv))}
	f.Note(p.Recv.At, "this receive has no partner either")
	p.Send.Comm.Owner.Ledger.Enter(f)
}

func reportLonely(q *model.Request) {
	q.Comm.Owner.Ledger.Enter(finding.Fault{Check: name, At: q.At, Keys: []*code.Place{q.At}, Message: fmt.Sprintf(
		"no %s in the program has the tag and the communicator of this %s, so it waits for ever; check those on both sides", opposite(q), q.Call.Name)})
}
