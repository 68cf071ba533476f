package model

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// deliverResult gives the rank its part of a collective, and returns it as a typed call does.
func (t Thread) deliverResult(e *Entry) value.Value {
	kind := e.Call.Kind
	switch {
	case kind == calls.Dup || kind == calls.Split:
		return t.newComm(e)
	case kind.OnFile():
		return t.fileResult(e)
	case kind == calls.NewExchange:
		return t.newExchange(e)
	case kind == calls.NewWindow:
		return t.newWindow(e)
	case kind.OnWindow():
		return value.Value{}
	case kind == calls.Handle:
		return t.newHandle(e)
	case kind == calls.Barrier || kind == calls.CCall:
		return value.Value{}
	case e.round == nil && kind == calls.Agree:
		return t.MurkyValue()
	case kind == calls.Exscan && e.Comm.Index == 0 && e.round != nil && e.Call.Field != "":
		return t.write(e.Recv, single(value.Value{}), t.own(e))
	case e.Recv.Idle && !e.Recv.MayIdle && kind != calls.Agree, kind == calls.Exscan && e.Comm.Index == 0 && e.round != nil:
		return value.Value{}
	case e.round == nil || e.Recv.Idle && kind != calls.Agree:
		e.Recv.Idle = false
		return t.spoil(e.Recv)
	}
	t.checkBlocks(e)
	d := t.resultOf(e)
	t.noteReplicas(e, d)
	mark := t.own(e)
	switch kind {
	case calls.Agree:
		return value.Choice(t.sharedBy(e)(d.Elems.Part(0)), t.NewError(), value.Value{})
	case calls.Bcast, calls.Allreduce, calls.Allgather:
		mark = t.sharedBy(e)
	case calls.Alltoall:
		if e.mayCarryHeaders() {
			own := mark
			mark = func(v value.Value) value.Value {
				if v.Kind == value.KindUnknown {
					v.Marks |= value.Mixed
				}
				return own(v)
			}
		}
	}
	if e.Call.Typed && (kind == calls.Gather || kind == calls.Allgather || kind == calls.Alltoall) {
		d = single(t.NewSlice(0, d.Elems, d.length, d.length).Value())
	}
	return t.write(e.Recv, d, mark)
}

// mayCarryHeaders reports whether replay has lost the layout of an Alltoall's blocks, and these have room
// for a number that a rank tells all others alike.
func (e *Entry) mayCarryHeaders() bool {
	b := e.Send
	if e.Call.Uneven || e.Call.Typed {
		return false
	}
	isLong := !value.Same(b.Length, value.Int(int64(len(e.Comm.Members))))
	if b.Elem == nil {
		return isLong
	}
	isRecord := b.Elem.Kind == code.KindStruct || b.Elem.Kind == code.KindArray
	unit := b.Elem.Layout().Unit.Num
	return (isRecord || isLong) && !unit.IsFloat() && unit != code.Complex && slices.ContainsFunc(e.round.entries, func(from *Entry) bool {
		return value.AnyPart(from.Data.Elems, value.IsSummary) || from.Data.Elems.Parts() == 0
	})
}

// sharedBy returns what marks a result that all ranks of e's communicator get.
func (t Thread) sharedBy(e *Entry) func(value.Value) value.Value {
	var why *value.Origin
	if len(e.Comm.Members) < t.Size {
		why = &value.Origin{What: "the result of " + e.Call.Name + " on a communicator from Split, which only its ranks share", At: e.At, Team: true}
	}
	return func(v value.Value) value.Value {
		drawn := why != nil && e.Call.Kind == calls.Bcast && (v.Is(value.Murky) || v.Why != nil && v.Why.Outside)
		if v.IsSetting() {
			v.Marks &^= value.Murky
		} else if v.Is(value.Murky) {
			v = value.Unknown(ident.Mix(e.id(), v.Hash())).With(v.Marks & (value.Natural | value.NonNil | value.Input))
		}
		own := why != nil && e.Call.Has(calls.Op) && !t.replicas[e.Comm.split] && v.IsOwn() && v.Kind == value.KindUnknown && v.P == nil
		v.Why, v.Marks = why, v.Marks&^(value.Counting|value.Guessed)|value.Agreed
		if own { // each team has reduced data of its own
			v.Why = &value.Origin{What: why.What, At: why.At}
		} else if drawn {
			v.Why = &value.Origin{What: why.What, At: why.At, Team: true, Outside: true}
		}
		return v
	}
}

// noteReplicas notes that the teams of a Split hold copies of one thing, if two have reduced their floats to the same
// result. So do the rows of a grid with a vector, and replay soon loses track of the copies being equal.
func (t Thread) noteReplicas(e *Entry, d Data) {
	v := d.Elems.Part(0)
	if e.Call.Kind != calls.Allreduce || len(e.Comm.Members) == t.Size || v.IsZero() || e.Send.Elem == nil || !e.Send.Elem.Layout().Unit.Num.IsFloat() {
		return
	}
	key := ident.Mix(e.Moment, v.Hash())
	if first := t.reduced[key]; first == nil {
		t.reduced[key] = e.Comm.Group
	} else if first != e.Comm.Group {
		t.replicas[e.Comm.split] = true
	}
}

// own returns what marks a result that is not the same on all ranks.
func (t Thread) own(e *Entry) func(value.Value) value.Value {
	why := &value.Origin{What: "the result of " + e.Call.Name + ", which is not the same on all ranks", At: e.At}
	return func(v value.Value) value.Value {
		v.Why = why
		return v
	}
}

// id names e's round.
func (e *Entry) id() uint64 { return ident.Mix(e.Comm.id, uint64(e.index)) }

func (t Thread) resultOf(e *Entry) Data {
	entries, me := e.round.entries, e.Comm.Index
	switch e.Call.Kind {
	case calls.Bcast, calls.Scatter:
		i := slices.IndexFunc(entries, (*Entry).isRoot)
		if i < 0 {
			v := value.Unknown(e.id())
			if e.Call.Kind == calls.Scatter {
				v = t.MurkyValue()
			}
			return Data{v, value.Derive(value.SaltLen, v).With(value.Natural), e.Recv.per}
		}
		if e.Call.Kind == calls.Scatter {
			return t.blockFor(entries[i], me)
		}
		return entries[i].Data
	case calls.Scan:
		return t.reduce(e, entries[:me+1])
	case calls.Exscan:
		return t.reduce(e, entries[:me])
	case calls.ReduceScatter:
		whole := *e
		whole.Data = t.reduce(e, entries)
		return t.blockFor(&whole, me)
	case calls.Alltoall:
		return t.gather(entries, func(from *Entry) Data { return t.blockFor(from, me) })
	}
	if e.round.result == nil {
		var d Data
		if e.Call.Kind == calls.Gather || e.Call.Kind == calls.Allgather {
			d = t.gather(entries, func(from *Entry) Data { return from.Data })
		} else {
			d = t.reduce(e, entries)
		}
		e.round.result = &d
	}
	return *e.round.result
}

// blockFor returns the part of what an entry sends that goes to a member.
func (t Thread) blockFor(from *Entry, member int) Data {
	d, size, i := from.Data, len(from.Comm.Members), value.Int(int64(member))
	if from.Call.Typed {
		if s, ok := d.Elems.Part(0).P.(*value.Slice); ok {
			return single(t.Peek(s.At(i)).Shared())
		}
		return single(value.Vary(d.Elems.Part(0), i))
	}
	length := value.Binary(token.QUO, code.Int64, d.length, value.Int(int64(size)))
	offset := value.Mul(length, i)
	if from.Call.Uneven {
		if len(from.counts) != size || d.per != 1 {
			v := value.Derive(value.SaltMessage, d.Elems, i).With(value.Murky)
			return Data{v, value.Derive(value.SaltLen, v).With(value.Natural), d.per}
		}
		length, offset = from.counts[member], value.Value{}
		for _, n := range from.counts[:member] {
			offset = value.Add(offset, n)
		}
	}
	block := t.NewSlice(0, d.Elems, d.length, d.length).Window(offset, value.Add(offset, length))
	return Data{t.Content(block), length, d.per}
}

func (t Thread) gather(entries []*Entry, part func(*Entry) Data) Data {
	all := part(entries[0])
	for _, e := range entries[1:] {
		d := part(e)
		all.Elems, all.length = t.Concat(all.Elems, all.length, d.Elems, d.length), value.Add(all.length, d.length)
		if d.per != all.per {
			all.per = -1
		}
	}
	return all
}
