package model

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A file is a communicator of its own, as in the runtime, which Close or Discard frees.

// fileCall carries out a call of package mpifile.
func (t Thread) fileCall(c *RuntimeCall) value.Value {
	kind := c.Call.Kind
	ends := kind == calls.CloseFile || kind == calls.DiscardFile
	if ends && t.Settle(c.Args[0]).IsZero() {
		return value.Value{}
	}
	o := &Operation{RuntimeCall: c, Comm: t.comm(c), At: t.Here()}
	if t.Halt != interp.Running {
		return value.Value{}
	}
	o.Send, o.Recv = t.buffer(c, calls.Send), t.buffer(c, calls.Recv)
	switch {
	case ends:
		t.endFile(o)
		return value.Value{}
	case kind == calls.AtOffset:
		t.atOffset(o)
		return value.Value{}
	}
	return t.collective(o)
}

func (t Thread) endFile(o *Operation) {
	if o.Comm.alias { // it may be any of them
		for _, m := range t.files {
			m.Lose()
		}
	}
	switch {
	case o.Comm.Freed != nil:
		t.account(o.At, "")
		return
	case o.Call.Kind == calls.CloseFile:
		t.collective(o)
	}
	o.Comm.Freed = t.event()
	o.Comm.Freed.By = o.Call
}

// atOffset is WriteAt or ReadAt. Ranks that read at the same offset get the same.
func (t Thread) atOffset(o *Operation) {
	t.account(o.At, "")
	t.checkOpen(o)
	t.checkBuffers(o)
	if t.lend(o); o.Recv.Idle || t.Halt != interp.Running {
		return
	}
	offset := o.Args[len(o.Args)-1]
	if offset.Why != nil || offset.Is(value.Murky|value.FromRank) || o.Recv.Object() == nil || len(o.Comm.Members) < t.Size {
		t.spoil(o.Recv)
		return
	}
	contents := value.Unknown(ident.Mix(o.Comm.id, offset.Hash()))
	t.write(o.Recv, Data{contents, o.Recv.Length, o.Recv.per}, func(v value.Value) value.Value { return v })
}

// fileResult gives the rank its part of a collective of package mpifile.
func (t Thread) fileResult(e *Entry) value.Value {
	switch e.Call.Kind {
	case calls.OpenFile, calls.CreateFile:
		file := t.newComm(e)
		if cm, ok := file.P.(*Comm); ok {
			t.files = append(t.files, cm.Member)
		}
		return file
	case calls.ReadOrdered, calls.ReadBlock:
		alone := e.round != nil && !slices.ContainsFunc(e.round.entries, func(other *Entry) bool { return other != e && !other.Recv.Length.IsZero() })
		if alone || e.Recv.Length.Is(value.FromRank) && e.Recv.Length.Is(value.Settings) { // a header, or a share of the problem
			own := t.Differing("what only this rank has read from a file")
			t.write(e.Recv, Data{own, e.Recv.Length, e.Recv.per}, func(v value.Value) value.Value { return v })
			break
		}
		t.spoil(e.Recv) // the ranks read different parts, but those may well hold the same
	}
	return value.Value{}
}

// fileError returns the error of a collective of package mpifile. Programs
// go on after one only when there is no file to open, which all ranks learn.
func (t Thread) fileError(e *Entry) value.Value {
	if e.Call.Kind != calls.OpenFile || e.round == nil || t.ErrorEndsJob(e.Invocation) {
		return value.Value{}
	}
	return t.sharedBy(e)(value.Unknown(e.id()))
}
