package model

import (
	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// splitHost is a Split by host. All ranks share one, or if the plan says so two hosts hold half
// of them each. Uneven hosts are not tried, since many programs are not meant for those.
func (t Thread) splitHost(c *RuntimeCall) value.Value {
	var color value.Value
	if t.Size >= 4 && t.Size%2 == 0 && t.Deviates(ident.Text("two hosts"), 0) {
		color = value.Int(int64(2 * t.ID / t.Size))
	}
	plain, call := *c.Invocation, *c.Call
	call.Kind, call.Args[calls.Color], plain.Args = calls.Split, 1, []value.Value{c.Args[0], color}
	return t.runtimeCall(&RuntimeCall{&plain, &call})
}

// self returns a new communicator of the rank alone.
func (t Thread) self(c *RuntimeCall) value.Value {
	o := &Operation{RuntimeCall: c, Comm: t.comm(c), At: t.Here()}
	if o.Comm == nil {
		return value.Value{}
	}
	t.checkOpen(o)
	t.selves++
	m := t.group(ident.Mix(ident.Text("Self"), ident.Mix(uint64(t.ID), t.selves)), []*Rank{t.Rank}).Members[0]
	m.env = o.Comm.env
	for _, watcher := range t.observers {
		watcher.Created(t, &Entry{Operation: o}, m)
	}
	return c.First(m.value())
}
