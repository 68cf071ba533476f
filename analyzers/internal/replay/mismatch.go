package replay

import (
	"cmp"
	"fmt"
	"strconv"
)

// why returns what the turn depends on, or nil.
func (s side) why(other side) *origin { return cmp.Or(s.turn.cond.why, other.turn.cond.why) }

func (s side) cause(other side) []note {
	subject := "this condition"
	if !s.turn.isBranch {
		subject = "what is called here"
	}
	why := s.why(other)
	if why == nil {
		return []note{{s.turn.at, subject + " differs between ranks"}}
	}
	notes := []note{{s.turn.at, subject + " depends on " + why.what}}
	if why.at.String() != s.turn.at.String() {
		notes = append(notes, note{why.at, "that comes from here"})
	}
	return notes
}

func (s side) because(other side) string {
	if why := s.why(other); why != nil {
		return fmt.Sprintf("%s depends on %s", s.turn.at, why.what)
	}
	return fmt.Sprintf("ranks go different ways at %s", s.turn.at)
}

// reaches starts a sentence about the call at a place, which leads to the entry.
func reaches(at *place, e *entry) string {
	callee := e.at
	for callee.caller != nil && callee.caller.frame != at.frame {
		callee = callee.caller
	}
	if at.frame == e.at.frame || callee.caller == nil || callee.caller.site != at.site {
		return e.call.Name + " is called"
	}
	return callee.fn.Label + " reaches " + e.call.Name
}

func (f *fault) noteEntry(from *place, e *entry) {
	if f.noteCalls(from, e.at); from.site != e.at.site {
		f.note(e.at, e.call.Name+" is called here")
	}
}

func (r *run) skipped(a, b side, e *entry, at *place) fault {
	f := fault{check: Collective, at: at, keys: []*place{at}}
	if a.turn.isBranch && a.turn.at.fn.decidesTrips(a.turn.at.block) {
		f.message = fmt.Sprintf("%s a different number of times on different ranks, since %s, so some hang or pair it with another collective; "+
			"agree on when the loop ends, with Allreduce or Bcast", reaches(at, e), a.because(b))
	} else {
		f.message = fmt.Sprintf("%s on only some ranks, since %s, so they hang or pair it with another collective; "+
			"call it on every rank, or on a communicator from Split", reaches(at, e), a.because(b))
	}
	f.noteEntry(at, e)
	if q := b.rank.blockedOn(); q != nil && q.entry != nil && q.comm.group != e.comm.group {
		f.note(q.at, fmt.Sprintf("rank %d waits here instead, on another communicator", b.rank.id))
	}
	return f
}

func (r *run) crossed(a, b side, x, y *entry) fault {
	at := a.callIn(x.at)
	f := fault{check: Collective, at: at, keys: []*place{at, b.callIn(y.at)}, message: fmt.Sprintf(
		"%s on some ranks where others call %s at %s, since %s, so the calls do not match; "+
			"call the same collectives in the same order on every rank", reaches(at, x), y.call.Name, y.at, a.because(b))}
	f.noteEntry(at, x)
	f.note(y.at, fmt.Sprintf("rank %d calls %s here", b.rank.id, y.call.Name))
	return f
}

func (r *run) argumentsDiffer(x, y *entry) fault {
	f := fault{check: Collective, at: x.at, keys: []*place{x.at, y.at}}
	what := disagreement(x, y)
	var values [2]string
	var why *origin
	for i, e := range []*entry{x, y} {
		var v value
		switch what {
		case onRoot:
			v, values[i] = e.root, describe(e.root, "0")
		case onOp:
			v, values[i] = e.op, describe(e.op, "none")
		case onTag:
			v, values[i] = e.label, describe(e.label, `""`)
		case onType:
			f.check, values[i] = BufType, e.block().Elem.String()
		case onLength:
			n, _ := e.blockLength()
			f.check, f.anySize, v, values[i] = Argument, true, e.block().length, strconv.FormatInt(n, 10)
		default:
			values[i] = e.call.Name
		}
		why = cmp.Or(why, v.why)
	}
	detail := ""
	if values[0] != "" && values[1] != "" {
		detail = fmt.Sprintf(" (%s on rank %d, %s on rank %d)", values[0], x.comm.owner.id, values[1], y.comm.owner.id)
	}
	f.message = fmt.Sprintf("ranks disagree on the %s of %s%s, so it fails; pass the same on every rank", what, x.call.Name, detail)
	if why != nil {
		f.note(why.at, fmt.Sprintf("the %s depends on %s", what, why.what))
	}
	if x.at.site != y.at.site {
		f.note(y.at, fmt.Sprintf("rank %d makes its call here", y.comm.owner.id))
	}
	return f
}

// describe returns a known value as users write it, or "".
func describe(v value, zero string) string {
	switch op, _ := v.p.(*reduction); {
	case op != nil:
		return op.name
	case v.isZero():
		return zero
	case v.kind == kInt:
		return strconv.FormatInt(v.n, 10)
	case v.kind == kString:
		return strconv.Quote(v.text())
	}
	return ""
}
