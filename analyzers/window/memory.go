package window

import (
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Accessed checks a plain use of a window's memory, or of an access's buffer.
func (c *check) Accessed(t model.Thread, r value.Region, u interp.Use) {
	if t.Parts == nil || t.Unsynced {
		return
	}
	t.CatchUp()
	for _, w := range t.Windows {
		t.Steps += len(w.Incomplete) / 2
		for _, a := range w.Incomplete {
			filling := lent(a.Dst, r) && (u.Writes || !r.Encloses(value.Region{Span: a.Dst}))
			if (filling || u.Writes && lent(a.Src, r)) && stillFlying(t, a) {
				reportBuffer(t, a, u, filling)
				return
			}
		}
	}
	switch part, ok := t.Parts[r.Object()]; {
	case !ok:
	case part.Window.Freed == nil:
		c.usePart(t, part, r, u)
	case t.Plausible(part.Window.Freed.Since) && (r.Span == nil || !r.Span.Length.IsZero()) && happens(t):
		t.Report(usedAfterFree(t.Here(), part.Window, "a window's memory is "+u.Verb, "it may be gone or hold other data"))
	}
}

func lent(s *value.Slice, r value.Region) bool { return s != nil && r.Overlaps(value.Region{Span: s}) }

func stillFlying(t model.Thread, a *model.Access) bool {
	// An unknown target may be ProcNull, and any guess since may have been a test for that.
	mayBeNull := a.Target.Rank.Kind != value.KindInt && len(t.Hunches) > a.Since.Hunches
	return !mayBeNull && t.Plausible(a.Since)
}

// happens reports whether the thread really does what it is doing. If it only speculates, it will do it again for real.
func happens(t model.Thread) bool { return t.Probing && !t.UnderIf || t.Effect() }

func reportBuffer(t model.Thread, a *model.Access, u interp.Use, filling bool) {
	if !happens(t) {
		return
	}
	harm := "may send the wrong data"
	if filling && u.Writes {
		harm = "may still write to it"
	} else if filling {
		harm = "may not have filled it yet"
	}
	here := t.Here()
	f := fault(here, "the buffer of %s at %s is %s before a Flush, Unlock or Fence completes it, so %[1]s %[4]s; complete it first, or use other memory",
		a.Call.Name, a.At, u.Verb, harm)
	also(&f, a.At, a.Call.Name+" starts here")
	blameEpoch(&f, a)
	f.NoteCalls(code.CommonCaller(here, a.At), here)
	t.Report(f)
}
