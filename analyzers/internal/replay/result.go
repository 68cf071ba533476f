package replay

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// deliverResult gives the rank its part of a collective, and returns it as a typed call does.
func (t *thread) deliverResult(e *entry) value {
	kind := e.call.Kind
	switch {
	case kind == calls.Dup || kind == calls.Split:
		return t.newComm(e)
	case kind == calls.Barrier:
		return value{}
	case e.round == nil && kind == calls.Agree:
		return t.murkyValue()
	case e.recv.idle && !e.recv.mayIdle && kind != calls.Agree, kind == calls.Exscan && e.comm.index == 0 && e.round != nil:
		return value{}
	case e.round == nil || e.recv.idle && kind != calls.Agree:
		e.recv.idle = false
		return t.spoil(e.recv)
	}
	d := t.resultOf(e)
	mark := t.own(e)
	switch kind {
	case calls.Agree:
		return choice(t.sharedBy(e)(d.elems.part(0)), t.newError(), value{})
	case calls.Bcast, calls.Allreduce, calls.Allgather:
		mark = t.sharedBy(e)
	}
	if e.call.Typed && (kind == calls.Gather || kind == calls.Allgather || kind == calls.Alltoall) {
		d = single(t.newSlice(0, d.elems, d.length, d.length).value())
	}
	return t.write(e.recv, d, mark)
}

// sharedBy returns what marks a result that all ranks of e's communicator get.
func (t *thread) sharedBy(e *entry) func(value) value {
	var why *origin
	if len(e.comm.members) < t.size {
		why = &origin{what: "the result of " + e.call.Name + " on a communicator from Split, which only its ranks share", at: e.at}
	}
	return func(v value) value {
		if v.is(murky) {
			v = unknown(mix(e.id(), v.hash())).with(v.marks & (natural | nonNil))
		}
		v.why, v.marks = why, v.marks&^counting|agreed
		if why != nil && v.kind == kUnknown {
			v.marks |= murky // another team may get the same
		}
		return v
	}
}

// own returns what marks a result that is not the same on all ranks.
func (t *thread) own(e *entry) func(value) value {
	why := &origin{what: "the result of " + e.call.Name + ", which is not the same on all ranks", at: e.at}
	return func(v value) value {
		v.why = why
		return v
	}
}

// id names e's round.
func (e *entry) id() uint64 { return mix(e.comm.id, uint64(e.index)) }

func (t *thread) resultOf(e *entry) data {
	entries, me := e.round.entries, e.comm.index
	switch e.call.Kind {
	case calls.Bcast, calls.Scatter:
		i := slices.IndexFunc(entries, (*entry).isRoot)
		if i < 0 {
			v := unknown(e.id())
			if e.call.Kind == calls.Scatter {
				v = t.murkyValue()
			}
			return data{v, derive(saltLen, v).with(natural), e.recv.per}
		}
		if e.call.Kind == calls.Scatter {
			return t.blockFor(entries[i], me)
		}
		return entries[i].data
	case calls.Scan:
		return t.reduce(e, entries[:me+1])
	case calls.Exscan:
		return t.reduce(e, entries[:me])
	case calls.ReduceScatter:
		whole := *e
		whole.data = t.reduce(e, entries)
		return t.blockFor(&whole, me)
	case calls.Alltoall:
		return t.gather(entries, func(from *entry) data { return t.blockFor(from, me) })
	}
	if e.round.result == nil {
		var d data
		if e.call.Kind == calls.Gather || e.call.Kind == calls.Allgather {
			d = t.gather(entries, func(from *entry) data { return from.data })
		} else {
			d = t.reduce(e, entries)
		}
		e.round.result = &d
	}
	return *e.round.result
}

// blockFor returns the part of what an entry sends that goes to a member.
func (t *thread) blockFor(from *entry, member int) data {
	d, size, i := from.data, len(from.comm.members), integer(int64(member))
	if from.call.Typed {
		if s, ok := d.elems.part(0).p.(*slice); ok {
			return single(t.peek(s.at(i)).shared())
		}
		return single(vary(d.elems.part(0), i))
	}
	length := binary(token.QUO, code.Int64, d.length, integer(int64(size)))
	offset := binary(token.MUL, code.Int64, length, i)
	if from.call.Uneven {
		if len(from.counts) != size || d.per != 1 {
			v := derive(saltMessage, d.elems, i).with(murky)
			return data{v, derive(saltLen, v).with(natural), d.per}
		}
		length, offset = from.counts[member], value{}
		for _, n := range from.counts[:member] {
			offset = add(offset, n)
		}
	}
	block := t.newSlice(0, d.elems, d.length, d.length).window(offset, add(offset, length))
	return data{t.content(block), length, d.per}
}

func (t *thread) gather(entries []*entry, part func(*entry) data) data {
	all := part(entries[0])
	for _, e := range entries[1:] {
		d := part(e)
		all.elems, all.length = t.concat(all.elems, all.length, d.elems, d.length), add(all.length, d.length)
		if d.per != all.per {
			all.per = -1
		}
	}
	return all
}

func (t *thread) reduce(e *entry, entries []*entry) data {
	var name string
	if op, ok := e.op.p.(*reduction); ok {
		name = op.name
	} else if e.call.Kind == calls.Agree {
		name = "Or"
	}
	d := entries[0].data
	var operands []value
	for _, other := range entries {
		if operands = append(operands, other.data.elems); other.data.per != d.per {
			name = ""
		}
	}
	d.elems = t.combine(name, operands, e.id())
	return d
}

var arithmetic = map[string]token.Token{"Sum": token.ADD, "Prod": token.MUL, "BitAnd": token.AND, "BitOr": token.OR, "BitXor": token.XOR}

// combine applies the op with a name to the ranks' values, part by part.
func (t *thread) combine(op string, vs []value, id uint64) value {
	t.steps += len(vs)
	each := func(part func(value) value, salt int) value {
		parts := make([]value, len(vs))
		for i, v := range vs {
			parts[i] = part(v)
		}
		return t.combine(op, parts, mix(id, uint64(salt)))
	}
	if s, ok := vs[0].p.(*slice); ok {
		return t.newSlice(id, unknown(id), s.length, s.length).value()
	}
	if i := slices.IndexFunc(vs, func(v value) bool { return v.kind == kAggregate }); i >= 0 {
		out := &aggregate{isArray: vs[i].p.(*aggregate).isArray, rest: each(value.rest, -1)}
		for _, v := range vs {
			for j := len(out.elems); j < v.parts(); j++ {
				out.elems = append(out.elems, each(func(v value) value { return v.part(j) }, j))
			}
		}
		return value{kind: kAggregate, p: out}
	}
	if v, ok := combineConstants(op, vs); ok {
		return v
	}
	if v, ok := countVotes(op, vs, id); ok {
		return v
	}
	v := derive(id, vs...)
	if op == "Min" || op == "Max" {
		t.extremes[v.hash()] = vs
	}
	return v
}

func combineConstants(op string, vs []value) (v value, ok bool) {
	for i, next := range vs {
		switch {
		case !next.isConstant():
			return v, false
		case op == "Min" || op == "And" || op == "Max" || op == "Or":
			v = extreme(v, next, op == "Max" || op == "Or")
		case arithmetic[op] != 0:
			v = binary(arithmetic[op], code.Other, v, next)
		default:
			return v, false
		}
		if i == 0 {
			v = next
		}
	}
	return v, true
}

// countVotes combines bools, and numbers that stand for them, so that the result
// stays tied to each rank's condition: if no rank failed, this one did not.
func countVotes(op string, vs []value, id uint64) (value, bool) {
	all := op == "And" || op == "Min"
	if !all && op != "Or" && op != "Max" && op != "Sum" {
		return value{}, false
	}
	outcome := boolean(all)
	for _, v := range slices.Backward(vs) {
		if op != "And" && op != "Or" && !isBit(v) || v.is(murky) {
			return value{}, false
		}
		if all {
			outcome = and(v, outcome)
		} else {
			outcome = or(v, outcome)
		}
	}
	if outcome.why = nil; op == "Sum" {
		return choice(outcome, add(unknown(id).with(natural|agreed), integer(1)), value{}), true
	}
	return choice(outcome.with(agreed), integer(1), value{}), true
}

// isBit reports whether v is sure to be 0 or 1.
func isBit(v value) bool {
	if e := v.expr(token.IF); e != nil {
		return isBit(e.y) && isBit(e.z)
	}
	return v.kind == kInt && (v.n == 0 || v.n == 1)
}
