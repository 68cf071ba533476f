package model

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// plainComm is a scope's Comm: the same ranks, with traffic of its own, freed with the scope.
func (t Thread) plainComm(c *RuntimeCall) value.Value {
	if v := t.Settle(c.Args[0]); v.IsZero() {
		return v
	}
	scope := t.comm(c)
	if scope.plain == nil {
		id := ident.Mix(scope.id, ident.Text("Comm"))
		scope.plain = &Member{Group: &Group{id: id}, Owner: t.Rank, alias: scope.alias}
		if !scope.opaque() {
			var ranks []*Rank
			for _, m := range scope.Members {
				ranks = append(ranks, m.Owner)
			}
			members := t.group(id, ranks).Members
			for i, m := range members { // also for the ranks that never call Comm
				m.scope = scope.Members[i]
			}
			scope.plain = members[scope.Index]
		}
		scope.plain.env, scope.plain.Freed = scope.env, scope.Freed
	}
	return value.Handle(scope.plain.id, &Comm{scope.plain, scope.Context})
}

// anyField returns what a receive of any field has got, in the type for its field.
func (t Thread) anyField(o *Operation, q *Request, received value.Value) value.Value {
	if q.isNull() {
		return value.Value{}
	}
	cases := o.Call.Scope.Cases
	i := slices.IndexFunc(cases, func(c calls.Case) bool { return q.Partner != nil && c.Field == q.Partner.Call.Field })
	if i < 0 || cases[i].Index == 0 {
		return t.MurkyValue().With(value.NonNil)
	}
	box := &value.Iface{Type: o.Func.Pkg.Type(cases[i].Index).Subst(o.TypeArgs), Val: value.Tuple(received), Tracked: q}
	return value.Value{Kind: value.KindIface, P: box, Why: &value.Origin{What: "which field's message came", At: q.At}}
}

func (h host) Examined(t *interp.Thread, box *value.Iface, handled bool) {
	for _, o := range h.observers {
		o.Examined(h.on(t), box.Tracked.(*Request), handled)
	}
}

// Round returns all members' calls of e's collective, once all have made them.
func (e *Entry) Round() []*Entry {
	if e.round == nil || !e.round.full() {
		return nil
	}
	return e.round.entries
}

// Gains reports whether the collective gives e's rank a value that it did not have.
func (e *Entry) Gains() bool {
	switch e.Call.Kind {
	case calls.Bcast, calls.Scatter:
		return !e.isRoot()
	case calls.Reduce, calls.Gather:
		return e.isRoot()
	case calls.Scan, calls.Exscan:
		return e.Comm.Index > 0
	}
	return true
}

// Payload returns the value that a wrapper's send carries.
func (q *Request) Payload() value.Value { return q.data.Elems.Part(0) }
