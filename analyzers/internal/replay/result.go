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
