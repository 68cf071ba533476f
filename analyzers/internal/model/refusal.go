package model

import (
	"cmp"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Reason is why the runtime refuses a call.
type Reason uint8

const (
	BadRank     Reason = iota // value, in role
	BadTag                    // value, in role
	BadColor                  // value
	BadOp                     // value
	NilBuffer                 // in role
	BadBuffer                 // in role: its type can't travel that way
	Overlap                   // of the two buffers
	PartOverlap               // where the same memory would do
	TypesDiffer               // between the two buffers
	BadExtent                 // got, of a grid
	Marshaled                 // in role, where a collective needs elements
	NotInPlace                // in role: InPlace can't stand there

	// Views and exchanges.
	BadView       // in role
	ReceivesTwice // the view in role
	NotFixed      // in role: a transfer's buffer is resizable or marshaled
	Wildcard      // in a transfer
	SharedReceive // with the other transfer
	StillRunning  // from the earlier request
	ExchangeFreed // by the event end

	// Lengths that do not fit.
	Indivisible   // got elements into want blocks
	WrongRoom     // got elements, want for the result
	SameLengths   // where one buffer must hold a block for each rank
	LengthsDiffer // where they must be the same
	WrongCounts   // got counts, want ranks
	NegativeCount // got
	WrongCountSum // got in the counts, want in the buffer
	WrongOwnCount // got in the counts, want in the buffer
	WrongBlock    // got from the other call, want here; both are 0 if replay knows only that they differ

	SwappedCounts  // the counts to send add up to the length to receive
	CountsInRows   // the buffer is a multiple of their sum
	RepeatedCounts // those to send are given as those to receive
	Closed         // by the event end, a Free or a Finalize
	NilComm        // value
	FreedTwice     // first at the event end
	ForeignMemory  // is passed to Free
)

// A Refusal is an error that the runtime returns at once, or a panic. The comments on reason say which fields count.
type Refusal struct {
	*Operation
	Reason    Reason
	Role      calls.Role
	Value     value.Value
	Got, Want int64
	End       *Event
	Winner    bool // the value is a rank that MinLoc or MaxLoc has picked, on a larger communicator
	Other     *Operation
	Earlier   *Request
}

// refuse makes the operation fail. Only its first refusal is an event.
func (t Thread) refuse(r Refusal) {
	if !r.refused {
		for _, o := range t.observers {
			o.Refused(t, r)
		}
	}
	r.refused = true
}

// ReportRefusal reports a refusal's fault if that is sure to happen and the code does not expect it.
// If plain, the call is wrong on whichever path it is reached.
func (t Thread) ReportRefusal(r Refusal, f finding.Fault, plain bool) {
	if !plain && !t.Certain() || r.Expected() {
		return
	}
	f.At = cmp.Or(f.At, r.At)
	if f.Keys = []*code.Place{f.At}; f.AnySize && !t.Whole {
		t.Hold(f)
	} else {
		t.Report(f)
	}
}

// checkRank returns the rank in a role, and refuses one that is out of range.
func (t Thread) checkRank(o *Operation, role calls.Role) value.Value {
	v := t.Number(o.Arg(role))
	size := int64(len(o.Comm.Members))
	if highest := t.winners[v.Hash()]; highest.N >= size && !o.Comm.opaque() && t.FactAbout(v).Ranks == 0 {
		t.refuse(Refusal{Operation: o, Reason: BadRank, Role: role, Value: highest, Winner: true})
	} else if role != calls.Root && t.Whole {
		v = t.pickPeer(v, o.Comm)
	}
	switch {
	case v.Kind != value.KindInt, v.N == calls.ProcNull && role != calls.Root, v.N == calls.AnySource && role == calls.Source:
	case v.N >= 0 && (v.N < size || o.Comm.opaque()):
	case v.Is(value.FromSetting) && (v.N >= 0 || len(t.Choices) > 0 || o.Arg(role).Kind != value.KindInt): // the user's mistake, not the program's
		t.Object(v)
	case v.N < 0, v.Is(value.FromRank), t.Whole && (t.CheckedSize || t.Midway):
		t.refuse(Refusal{Operation: o, Reason: BadRank, Role: role, Value: v})
	default: // the program is meant for more ranks
		t.HintSize(v.N, false)
		t.Die()
	}
	return v
}

func (t Thread) checkTag(o *Operation, role calls.Role) value.Value {
	v := t.Number(o.Arg(role))
	if v.Is(value.Settings) {
		t.UseAsLabel(v)
	}
	switch {
	case v.Kind != value.KindInt, v.N >= 0 && v.N <= calls.MaxTag, v.N == calls.AnyTag && role == calls.RecvTag:
	case v.Is(value.FromSetting):
		t.Object(v)
	default:
		t.refuse(Refusal{Operation: o, Reason: BadTag, Role: role, Value: v})
	}
	return v
}

// checkBuffers refuses buffers that are nil, of a type that can't travel, or overlapping.
func (t Thread) checkBuffers(o *Operation) {
	for _, role := range [...]calls.Role{calls.Recv, calls.Send} {
		switch b := o.Buffer(role); {
		case b.Idle:
		case b.View != nil && b.Problem == "":
			t.checkView(Refusal{Operation: o, Role: role}, role == calls.Recv)
		case b.isMarshaler() && o.Call.Kind.Collective() && o.Call.Kind != calls.Bcast && !o.Call.Kind.OnFile():
			t.refuse(Refusal{Operation: o, Reason: Marshaled, Role: role})
		case b.typed:
		case b.inPlace:
			t.refuse(Refusal{Operation: o, Reason: NotInPlace, Role: role})
		case b.IsNil:
			t.refuse(Refusal{Operation: o, Reason: NilBuffer, Role: role})
		case b.Box != nil && (b.Problem != "" || role == calls.Recv && !b.Receivable()):
			t.refuse(Refusal{Operation: o, Reason: BadBuffer, Role: role})
		}
	}
	switch {
	case o.Send.Idle || o.Recv.Idle || o.Send.typed || o.aliased || o.Call.Kind == calls.Bcast:
	case o.Recv.reused != nil && o.Call.Kind == calls.Transfer && o.Send.Overlaps(o.Recv.reused.Region):
		t.refuse(Refusal{Operation: o, Reason: Overlap})
	case !o.Send.Overlaps(o.Recv.Region):
	case !o.Call.Has(calls.Op):
		t.refuse(Refusal{Operation: o, Reason: Overlap})
	case o.Send.StartsApart(o.Recv.Region):
		t.refuse(Refusal{Operation: o, Reason: PartOverlap})
	}
}

// checkOpen refuses an operation on a communicator that is gone.
func (t Thread) checkOpen(o *Operation) {
	end := o.Comm.Freed
	if e := o.Comm.env; end == nil && e != nil {
		end = e.finalized
	}
	if end != nil {
		t.refuse(Refusal{Operation: o, Reason: Closed, End: end})
	}
}
