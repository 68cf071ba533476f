package model

import (
	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A RuntimeCall is a call of the runtime, or of a generated wrapper.
type RuntimeCall struct {
	*interp.Invocation
	Call *calls.Call
}

// Expected reports whether the code takes the call's error apart, as a test of that error does.
func (c *RuntimeCall) Expected() bool { return c.Flags&code.ErrorExpected != 0 }

// An Operation is a call that communicates.
type Operation struct {
	*RuntimeCall
	Comm       *Comm
	At         *code.Place
	Send, Recv *Buffer
	refused    bool // the runtime would return an error at once
	aliased    bool // its send buffer was InPlace
}

// Buffer returns the buffer in a role.
func (o *Operation) Buffer(role calls.Role) *Buffer {
	if role == calls.Recv {
		return o.Recv
	}
	return o.Send
}

// Arg returns the argument in a role, or zero.
func (o *Operation) Arg(role calls.Role) value.Value {
	if i := o.Call.Args[role]; i > 0 {
		return o.Args[i]
	}
	return value.Value{}
}

// IsLiteral reports whether the source has a constant in a role of the call, or the call has no such argument.
func (t Thread) IsLiteral(o *Operation, role calls.Role) bool {
	in, i := t.Frame.Instr(), int(o.Call.Args[role])
	return i <= 0 || in != nil && len(in.Args) == len(o.Args)+1 && in.Args[i+1] < 0
}

// runtimeCall carries out a call of the table.
func (t Thread) runtimeCall(c *RuntimeCall) value.Value {
	switch c.Call.Kind {
	case calls.Local:
		return t.UnknownResults(c.Invocation, t.Digest(ident.Text(c.Name), c.Args...), false)
	case calls.Abort:
		t.Die()
		return value.Value{}
	case calls.NewOp:
		return newOp(c)
	case calls.Alloc:
		s := t.NewSlice(t.Frame.Moment(), value.Value{}, t.Number(c.Args[0]), t.Number(c.Args[0]))
		s.Array.Obj.Source = value.Allocated
		return s.Value()
	case calls.World:
		if e, ok := t.Settle(c.Args[0]).P.(*Env); ok {
			return e.world.value()
		}
		return value.Derive(value.SaltPointee, c.Args[0])
	case calls.Rank, calls.Size, calls.View:
		return t.askComm(c)
	case calls.PlainComm:
		return t.plainComm(c)
	case calls.Grid:
		return t.gridCall(c)
	case calls.Select:
		return t.newView(c)
	case calls.Describe:
		return t.describe(c)
	case calls.WindowPart:
		return t.windowPart(c)
	}
	if !t.Communicate() {
		return value.Value{}
	}
	switch c.Call.Kind {
	case calls.Main, calls.Init, calls.RunTest, calls.Finalize:
		return t.jobCall(c)
	case calls.FreeMemory:
		t.freeMemory(c)
		return value.Value{}
	case calls.FreeComm:
		t.freeComm(c)
		return value.Value{}
	case calls.Wait, calls.Test, calls.Cancel, calls.WaitAll, calls.WaitAny:
		return t.requestCall(c)
	case calls.Run, calls.FreeExchange:
		return t.exchangeCall(c)
	case calls.SplitHost:
		return t.splitHost(c)
	case calls.Self:
		return t.self(c)
	case calls.Deliver:
		t.account(t.Here(), "")
		return t.deliverTaken(c)
	case calls.Unfollowed:
		t.account(t.Here(), "replay does not follow this kind of call")
		t.GoBlind()
		return t.CallOpaque(c.Invocation, c.Args, ident.Text(c.Name))
	}
	if t.CatchUp(); c.Call.Kind.OnWindow() {
		return t.windowCall(c)
	}
	if c.Call.Kind.OnFile() {
		return t.fileCall(c)
	}
	if c.Call.OnGrid {
		return t.newGrid(c)
	}
	o := &Operation{RuntimeCall: c, Comm: t.comm(c), At: t.Here()}
	if t.Halt != interp.Running {
		return value.Value{}
	}
	o.Send, o.Recv = t.buffer(c, calls.Send), t.buffer(c, calls.Recv)
	if c.Call.Kind.Collective() {
		return t.collective(o)
	}
	return t.pointToPoint(o)
}

// returns shapes what an operation gives as its function returns it.
func (o *Operation) returns(received, status, err value.Value) value.Value {
	return o.Shape(func(letter byte, i int) value.Value {
		switch {
		case letter == code.ResultError && i == len(o.Results)-1:
			return err
		case letter == code.ResultStatus && (i > 0 || o.Call.Args[calls.Recv] != calls.InResult):
			return status
		}
		return received
	})
}

// lend hands the operation's buffers to the runtime.
func (t Thread) lend(o *Operation) {
	if !o.Recv.Idle {
		use := interp.Use{Verb: "passed to " + o.Call.Name + " to receive into", Writes: true}
		if t.Access(o.Recv.Region, use); o.Recv.reused != nil && o.Call.Kind == calls.Transfer {
			t.Access(o.Recv.reused.Region, use)
		}
	}
	if !o.Send.Idle {
		t.Access(o.Send.Region, interp.Use{Verb: "passed to " + o.Call.Name + " to send"})
	}
}
