package interp

import (
	"cmp"
	"go/token"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Lengths, peers and trip counts follow from a program's settings. While those are unknown, little
// can be said about its messages. So a run gives each integer that comes from a flag, a file or the
// environment a value, and makes it small, which keeps the program's own loops short enough to follow.

// A Scale says which values a run gives to settings.
type Scale uint8

const (
	Small     Scale = iota // twice the number of processes, but 2 for what the program divides by
	Roomy                  // larger, and as even
	Uneven                 // so that processes get unequal shares
	AsWritten              // the defaults where there are any, and else as Small
)

// Unset, as the value of a setting in a plan, leaves it as it is written.
const Unset = math.MinInt64

// A role is what a program is seen to do with a setting.
type role uint8

const (
	plain  role = iota + 1
	count       // of the trips of a loop that communicates
	extent      // a length is computed from it
	period      // something is due when a count is a multiple of it
	divisor
	problem  // it is shared out among the processes
	teamSize // it divides the rank or the size, or picks a team
	rows     // times columns, it is compared with the size
	columns
	label // it must differ from the others
)

// A Setting is a number or a bool that the user picks, with its value in one run.
type Setting struct {
	Key uint64
	Val value.Value
	At  *code.Place // where the run first needed it
	// Chosen says that replay has picked the value, and that it is no default.
	Chosen bool
	// Hints are the constants that the program has compared it with.
	Hints []int64
	// Shared says that the program deals out the remainder when it divides the setting among the processes.
	Shared  bool
	moment  uint64 // of its first use, if it is decoded from a message
	users   uint64 // processes
	aliases []uint64
	used    int // the step at which the program last computed with it
}

// An Objection is a failure of the job that other settings might avoid.
type Objection struct {
	Site     uint64
	Settings []*Setting // the last to be needed come first
	Hints    [2]int64   // the numbers last compared
}

// Chosen reports whether the run rests on a value that replay has picked.
func (r *Run) Chosen() bool { return r.chosen }

// Object ends the path, which fails the job because of the values.
func (t *Thread) Object(about ...value.Value) {
	if t.Halt == Running && t.Speculating == 0 && t.Objection == nil && t.chosen {
		if t.Objection = t.objection(about...); t.complaint != nil && !value.Derive(0, about...).Is(value.Settings) {
			t.Objection = t.complaint
		}
	}
	t.Die()
}

// complain notes a test of settings that has made the program return an error. The job may fail over it later.
func (t *Thread) complain(cond value.Value) {
	if t.Speculating == 0 && t.chosen && cond.Is(value.Settings) {
		t.complaint = t.objection(cond)
	}
}

func (t *Thread) objection(about ...value.Value) *Objection {
	marks := value.Derive(0, about...).Marks
	o := &Objection{Site: t.Frame.Site(), Hints: t.lastCompared}
	// A test such as isPowerOfTwo(n) gives a result that bears no trace of n.
	const recently = 500
	traceless := marks&(value.Settings|value.FromRank) == 0
	for _, s := range slices.Backward(t.Settings) {
		if s.Chosen && (traceless && t.Steps-s.used < recently || s.Val.Is(marks&value.Settings)) {
			o.Settings = append(o.Settings, s)
		}
	}
	return o
}

func (r *Run) setting(key uint64) *Setting {
	if i := slices.IndexFunc(r.Settings, func(s *Setting) bool { return s.Key == key || slices.Contains(s.aliases, key) }); i >= 0 {
		return r.Settings[i]
	}
	return nil
}

func (t *Thread) addSetting(key uint64, v value.Value, chosen bool) *Setting {
	v.Marks |= value.FromSetting | 1<<(16+len(t.Settings)%16)
	s := &Setting{Key: key, Val: v, At: t.Here(), Chosen: chosen, used: t.Steps}
	t.Settings, t.chosen = append(t.Settings, s), t.chosen || chosen
	t.roles[key] = max(t.roles[key], plain)
	return s
}

// preferred returns the value that the run has for a setting, unless it leaves that as it is written.
func (r *Run) preferred(key uint64) (int64, bool) {
	if n, ok := r.Choices[key]; ok {
		return n, true
	}
	if n, ok := r.Values[key]; ok {
		return n, n != Unset
	}
	n := r.scaled(key)
	if most, ok := r.caps[key]; ok && r.roles[key] != label && r.Scale != Roomy {
		n = min(n, most)
	}
	return n, true
}

func (r *Run) scaled(key uint64) int64 {
	size := int64(r.Size)
	unit := 2 * size
	if r.Lean {
		unit = size
	}
	switch role := r.roles[key]; {
	case role == label:
		return 1000 + int64(key%1000)*100
	case role == rows || role == columns:
		sides := [2]int64{size, 1}
		if size%2 == 0 {
			sides = [2]int64{2, size / 2}
		}
		return sides[role-rows]
	case role == period && r.Scale != Roomy && r.Scale != Uneven:
		return 1
	case role == count && r.Scale != Roomy:
		return 2 + value.Bool(r.Scale == Uneven || !r.Lean && size == 2).N
	case role == teamSize, role == period, role == divisor && (r.Scale == Small || r.Scale == AsWritten):
		return 2
	case r.Scale == Roomy:
		return 2 * unit
	case r.Scale == Uneven:
		return unit + 1
	}
	return unit
}

// pin returns an integer as a constant if it is an input.
func (t *Thread) pin(v value.Value) value.Value {
	if v.Kind != value.KindUnknown {
		return v
	}
	return t.pinUnknown(v)
}

// maxSettings bounds the inputs that get a value. What comes beyond is likely to be data.
const maxSettings = 48

func (t *Thread) pinUnknown(v value.Value) value.Value {
	if e := v.Expr(token.IF); e != nil && (e.X.Why == nil || !e.X.Why.Outside && !e.X.Is(value.FromRank)) && isAboutInput(e.X) && !t.reading() {
		hasDefault := e.Y.HasInput() != e.Z.HasInput()
		if t.Shrunk = t.Shrunk || hasDefault; hasDefault && t.Scale == AsWritten {
			t.Decide(e.X, Question{Prefer: e.Z.HasInput()})
		}
		return t.pin(t.Settle(v))
	}
	if !v.Is(value.Input) || v.Is(value.Natural|value.Murky) || v.P != nil || v.Why != nil && v.Why.Outside {
		return v
	}
	key := v.Hash()
	if s := cmp.Or(t.setting(key), t.twin(v)); s != nil {
		s.used, s.users = t.Steps, s.users|1<<t.ID
		return s.Val
	}
	n, ok := t.preferred(key)
	if !ok || t.roles[key] == 0 && (t.reading() || len(t.Settings) >= maxSettings) {
		t.unpinned[key] = true
		return v
	}
	if t.unpinned[key] {
		defer t.restart() // all processes must compute with the same
	}
	if deflt, ok := t.defaults[key]; ok {
		if t.Shrunk = true; t.Scale == AsWritten && !t.fixes(key) {
			n = deflt
		}
	}
	s := t.addSetting(key, value.Int(t.Clamp(key, n)), true)
	if s.users = 1 << t.ID; v.Is(value.Decoded) {
		s.moment = t.Frame.Moment()
	}
	return s.Val
}

// twin returns the setting that another process has decoded from a message, and first used just here.
// Each has parsed its own copy of one text, which replay may not have recognized as the same.
func (t *Thread) twin(v value.Value) *Setting {
	if !v.Is(value.Decoded) || t.setting(v.Hash()) != nil {
		return nil
	}
	for _, s := range t.Settings {
		if s.moment == t.Frame.Moment() && s.users&(1<<t.ID) == 0 {
			s.aliases = append(s.aliases, v.Hash())
			return s
		}
	}
	return nil
}

// Pinned returns v as a constant if it is a setting that already has a value.
func (t *Thread) Pinned(v value.Value) value.Value {
	if v.Is(value.Input) && t.roles[v.Hash()] != 0 {
		return t.pin(v)
	}
	return v
}

func isAboutInput(cond value.Value) bool {
	if e, ok := cond.P.(*value.Expr); ok && (e.Op == token.NOT || e.Op == token.IF) {
		return isAboutInput(e.X)
	}
	return belief.ClaimOf(cond).About.Is(value.Input)
}

// reading reports whether the thread is in a loop of unknown length, as a parser of data is.
func (t *Thread) reading() bool {
	for f := t.Frame; f != nil && t.Speculating > 0; f = f.Parent {
		if slices.ContainsFunc(f.loops, func(l *loopState) bool { return l.mayHaveEnded && l.Counter == nil || l.passes > 0 }) {
			return true
		}
	}
	return t.standIns > 0
}

// assign notes the role of the setting that v is, if it is one, and starts over if that changes its value.
func (t *Thread) assign(v value.Value, r role) {
	for _, s := range t.Settings {
		if (s.Chosen || r <= period && t.Whole && t.Scale == Small && !t.fixes(s.Key)) && s.Val.N == v.N && v.Marks&value.Settings == s.Val.Marks&value.Settings && t.roles[s.Key] < r {
			before, _ := t.preferred(s.Key)
			t.roles[s.Key] = r
			now, _ := t.preferred(s.Key)
			// A label must change at once. The rest can wait for the next run, which saves a run for each.
			if t.Stale = t.Stale || now != before && r != count || !s.Chosen && now < v.N && r == period; now != before && r == label {
				t.restart()
			}
		}
	}
}

// noteLength notes that the settings behind a list's length are more than counts.
func (t *Thread) noteLength(n value.Value) {
	for _, s := range t.Settings {
		if s.Val.Is(n.Marks&value.Settings) && t.roles[s.Key] < extent {
			t.Stale = t.Stale || t.roles[s.Key] == count
			t.roles[s.Key] = extent
		}
	}
}

// noteShares notes whether the program, as it divides v among the processes, sees to the remainder.
func (t *Thread) noteShares(v value.Value, unequal bool) {
	for _, s := range t.Settings {
		s.Shared = s.Shared || unequal && s.Val.Is(v.Marks&value.Settings)
	}
}

// UseAsColor notes that v says which team a process is in.
func (t *Thread) UseAsColor(v value.Value) {
	for _, s := range t.Settings {
		if v.Marks&value.Settings == s.Val.Marks&value.Settings && v.Is(value.FromRank) {
			t.assign(s.Val, teamSize)
		}
	}
}

// UseAsLabel notes that v tells things apart, so that two settings that are used so must differ.
func (t *Thread) UseAsLabel(v value.Value) { t.assign(v, label) }

// FlagValue returns the value of a command-line flag of a kind such as "Int".
func (t *Thread) FlagValue(kind string, key uint64, deflt value.Value) value.Value {
	if kind == "String" || !deflt.IsConstant() || deflt.Why != nil {
		v := value.Derive(key, deflt).With(value.Input)
		if deflt.Kind == value.KindString {
			t.texts[v.Hash()] = deflt
		}
		return v
	}
	if s := t.setting(key); s != nil {
		return s.Val
	}
	const large = 16
	v, isInt := deflt, strings.Contains(kind, "nt")
	_, deviates := t.Choices[key]
	n, ok := t.preferred(key)
	shrinks := ok && t.Scale != AsWritten && !deviates && isInt && (deflt.N > large || t.Lean || t.caps[key] != 0 || t.roles[key] == period || t.roles[key] == count) && n < deflt.N
	switch {
	case deviates && kind == "Float64":
		v = value.Value{Kind: value.KindFloat, N: n}
	case deviates || shrinks:
		v.N = n
	}
	s := t.addSetting(key, v, shrinks)
	t.Shrunk = t.Shrunk || shrinks
	switch {
	case kind == "Bool":
		s.Val = v
		t.offerValue(s, value.Not(v), Option{})
	case isInt && deflt.N > 1 && !shrinks:
		// Sizes that leave some ranks with less than others, or with nothing.
		t.offerValue(s, value.Int(deflt.N+1), Option{Odd: true})
		t.offerValue(s, value.Int(1), Option{Odd: true})
	}
	return s.Val
}

// DefaultText returns the default of v if it is a string flag that has one, and else v.
// A list of names says more as it is written than as an unknown.
func (r *Run) DefaultText(v value.Value) value.Value {
	if text, ok := r.texts[v.Hash()]; ok {
		return text.Because(v.Why)
	}
	return v
}

// noteGrid takes two settings to be the sides of a grid of ranks, if their product is compared with the size.
func (t *Thread) noteGrid(product value.Value) {
	both := product.Marks & value.Settings
	if bits.OnesCount32(uint32(both)) != 2 {
		return
	}
	for _, s := range t.Settings {
		if s.Chosen && s.Val.Is(both) && s.Val.N*s.Val.N == product.N && t.roles[s.Key] < rows {
			if t.roles[s.Key], t.Stale = columns, true; s.Val.Is(both & -both) {
				t.roles[s.Key] = rows
			}
		}
	}
}

// hintSetting offers values on both sides of a constant that a setting is compared with.
func (t *Thread) hintSetting(x, constant value.Value, leads Goal) {
	for _, s := range t.Settings {
		expected, odd := Option{Leads: leads}, Option{Leads: leads, Odd: true}
		switch n := constant.N; {
		case !s.Val.Is(x.Marks&value.Settings) || !value.Same(s.Val, x):
		case x.Kind == value.KindFloat || constant.Kind == value.KindFloat:
			t.offerValue(s, value.Float(constant.Float()+1), expected)
			t.offerValue(s, value.Float(constant.Float()/2), expected)
		default:
			if !slices.Contains(s.Hints, n) {
				s.Hints = append(s.Hints, n)
			}
			t.offerValue(s, constant, expected)
			if x.N <= n {
				t.offerValue(s, value.Int(n+1), expected)
			} else if !s.Chosen {
				t.offerValue(s, value.Int(n+1), odd)
			}
			if x.N >= n && n > 1 {
				t.offerValue(s, value.Int(n-1), odd)
			}
		}
	}
}

// hintFewer offers settings under which some processes have fewer than n items, which the program tests its share for.
func (t *Thread) hintFewer(share value.Value, n int64, leads Goal) {
	for _, s := range t.Settings {
		if fewer := n*int64(t.Size) - 1; leads.IsNew() && s.Val.Is(share.Marks&value.Settings) && s.Val.N > fewer {
			t.offerValue(s, value.Int(fewer), Option{Leads: leads, Parts: true, Odd: true})
		}
	}
}

// offerValue adds a run with another value for a setting.
func (t *Thread) offerValue(s *Setting, v value.Value, o Option) {
	if !value.Same(v, s.Val) {
		o.Key, o.Choice, o.Site, o.IsFlag = s.Key, v.N, ident.Mix(s.Key, v.Hash()), true
		t.Offer(o)
	}
}

// fixes reports whether the plan has a value of its own for the setting.
func (r *Run) fixes(key uint64) bool {
	_, chosen := r.Choices[key]
	_, suited := r.Values[key]
	return chosen || suited
}

// NoteDefault notes what an input takes the place of.
func (r *Run) NoteDefault(input, old value.Value) {
	if n, ok := r.defaults[old.Hash()]; ok {
		r.defaults[input.Hash()] = n
	} else if old.Kind == value.KindInt && old.N > 0 {
		r.defaults[input.Hash()] = old.N
	}
}

// shrink halves the settings that a loop's bound is computed from, for later runs.
// The loop builds lists that may say who talks to whom, and is too long to follow.
func (t *Thread) shrink(bound value.Value) {
	for _, s := range t.Settings {
		half := max(2, (s.Val.N+1)/2)
		if t.Scale == Small && s.Val.Is(bound.Marks&value.Settings) && s.Val.Kind == value.KindInt && half < s.Val.N && !t.fixes(s.Key) && t.caps[s.Key] != half {
			t.caps[s.Key], t.Stale = half, true
		}
	}
}
