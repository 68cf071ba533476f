package plan

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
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
	Scarce                 // so that some processes get no share
)

// Unset, as the value of a setting in a plan, leaves it as it is written.
const Unset = math.MinInt64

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
func (c *Course) Chosen() bool { return c.chosen }

func (c *Course) setting(key uint64) *Setting {
	if i := slices.IndexFunc(c.Settings, func(s *Setting) bool { return s.Key == key || slices.Contains(s.aliases, key) }); i >= 0 {
		return c.Settings[i]
	}
	return nil
}

// fixes reports whether the plan has a value of its own for the setting.
func (c *Course) fixes(key uint64) bool {
	_, chosen := c.Choices[key]
	_, suited := c.Values[key]
	return chosen || suited
}

// HasVaried reports whether the plan has changed a setting with one of the marks on purpose.
func (c *Course) HasVaried(marks value.Marks) bool {
	return slices.ContainsFunc(c.Settings, func(s *Setting) bool {
		_, varied := c.Choices[s.Key]
		return varied && s.Val.Is(marks&value.Settings)
	})
}

// DefaultText returns the default of v if it is a string flag that has one, and else v.
// A list of names says more as it is written than as an unknown.
func (c *Course) DefaultText(v value.Value) value.Value {
	if text, ok := c.texts[v.Hash()]; ok && !text.IsZero() {
		return text.With(value.FromSetting).Because(v.Why)
	}
	return v
}

// IsOptionalText reports whether v is a string flag with no default.
func (c *Course) IsOptionalText(v value.Value) bool {
	text, ok := c.texts[v.Hash()]
	return ok && text.IsZero()
}

// NoteDefault notes what an input takes the place of.
func (c *Course) NoteDefault(input, old value.Value) {
	if n, ok := c.defaults[old.Hash()]; ok {
		c.defaults[input.Hash()] = n
	} else if old.Kind == value.KindInt && old.N > 0 {
		c.defaults[input.Hash()] = old.N
	}
}

// Blame returns the objection to values that have failed a test, at a site and a step.
func (c *Course) Blame(site uint64, step int, hints [2]int64, about ...value.Value) *Objection {
	marks := value.Derive(0, about...).Marks
	o := &Objection{Site: site, Hints: hints}
	// A test such as isPowerOfTwo(n) gives a result that bears no trace of n.
	const recently = 500
	traceless := marks&(value.Settings|value.FromRank) == 0
	for _, s := range slices.Backward(c.Settings) {
		if s.Chosen && (traceless && step-s.used < recently || s.Val.Is(marks&value.Settings)) {
			o.Settings = append(o.Settings, s)
		}
	}
	return o
}

// uses holds the marks of the settings that a process has computed with, at all and in code that all processes run.
type uses struct{ any, common value.Marks }

// NoteUse notes that a process computes with a value that has the marks.
func (c *Course) NoteUse(process int, marks value.Marks, common bool) {
	if c.uses[process].any |= marks; common {
		c.uses[process].common |= marks
	}
}

// IsUnshared reports whether one process alone has a setting in code that all run, where the others have a default.
func (c *Course) IsUnshared(s *Setting) bool {
	mark, users, common := s.Val.Marks&value.Settings, 0, false
	for _, u := range c.uses {
		users, common = users+int(value.Bool(u.any&mark != 0).N), common || u.common&mark != 0
	}
	return users == 1 && common
}

// is reports whether v is the setting itself.
func (s *Setting) is(v value.Value) bool {
	return value.Same(s.Val, v) && v.Marks&value.Settings == s.Val.Marks&value.Settings
}

// A Use is a process's need for the value of a setting.
type Use struct {
	Process, Step int
	By            interface {
		Place() *code.Place
		Moment() uint64
	}
	Book *belief.Book
}

func (c *Course) add(key uint64, v value.Value, chosen bool, u Use) *Setting {
	v.Marks |= value.FromSetting | 1<<(16+len(c.Settings)%16)
	s := &Setting{Key: key, Val: v, At: u.By.Place(), Chosen: chosen, used: u.Step, users: 1 << u.Process}
	c.Settings, c.chosen = append(c.Settings, s), c.chosen || chosen
	c.roles[key] = max(c.roles[key], plain)
	return s
}

// Pin returns the value of an integer input. It gives none to data, or to what a parser is still reading.
func (c *Course) Pin(v value.Value, u Use, reading func() bool) (value.Value, bool) {
	key := v.Hash()
	if s := cmp.Or(c.setting(key), c.twin(v, u)); s != nil {
		s.used, s.users = u.Step, s.users|1<<u.Process
		return s.Val, true
	}
	if c.roles[key] == 0 && reading() {
		return v, false
	}
	if c.roles[key] == 0 && c.isData(u.By.Place()) {
		c.roles[key] = datum
	}
	n, ok := c.preferred(key)
	if !ok || c.roles[key] == datum {
		return v, false
	}
	if deflt, ok := c.defaults[key]; ok {
		if c.HasDefaults = true; c.Defaults && !c.fixes(key) {
			n = deflt
		}
	}
	s := c.add(key, value.Int(u.Book.Clamp(key, n)), true, u)
	if v.Is(value.Decoded) {
		s.moment = u.By.Moment()
	}
	return s.Val, true
}

// twin returns the setting that another process has decoded from a message, and first used just here.
// Each has parsed its own copy of one text, which replay may not have recognized as the same.
func (c *Course) twin(v value.Value, u Use) *Setting {
	if !v.Is(value.Decoded) || c.setting(v.Hash()) != nil {
		return nil
	}
	for _, s := range c.Settings {
		if s.moment == u.By.Moment() && s.users&(1<<u.Process) == 0 {
			s.aliases = append(s.aliases, v.Hash())
			return s
		}
	}
	return nil
}

// Bounds on the inputs that get a value, in all and at one instruction. What comes beyond is likely to be data.
const (
	maxSettings       = 48
	maxSettingsAtSite = 8
)

func (c *Course) isData(at *code.Place) bool {
	here := 0
	for _, s := range c.Settings {
		here += int(value.Bool(s.At.Site == at.Site).N)
	}
	return len(c.Settings) >= maxSettings || here >= maxSettingsAtSite
}

// Flag returns the value of a command-line flag of a kind such as "Int".
func (c *Course) Flag(kind string, key uint64, deflt value.Value, u Use) value.Value {
	if kind == "String" || !deflt.IsConstant() || deflt.Why != nil {
		v := value.Derive(key, deflt).With(value.Input)
		if deflt.Kind == value.KindString || kind == "String" && deflt.IsZero() {
			c.texts[v.Hash()] = deflt
		}
		return v
	}
	if s := c.setting(key); s != nil {
		return s.Val
	}
	const large = 16
	v, isInt := deflt, strings.Contains(kind, "nt")
	_, deviates := c.Choices[key]
	n, ok := c.preferred(key)
	shrinks := ok && !c.Defaults && !deviates && isInt && (deflt.N > large || c.Lean || c.caps[key] != 0 || slices.Contains([]Role{Count, Period, Exponent, Divisor}, c.roles[key])) && n < deflt.N
	switch {
	case deviates && kind == "Float64":
		v = value.Value{Kind: value.KindFloat, N: n}
	case deviates || shrinks:
		v.N = n
	}
	s := c.add(key, v, shrinks, u)
	c.HasDefaults = c.HasDefaults || shrinks
	switch {
	case kind == "Bool":
		s.Val = v
		c.offerValue(s, value.Not(v), Option{})
	case isInt && deflt.N > 1 && !shrinks:
		// Sizes that leave some ranks with less than others, or with nothing.
		c.offerValue(s, value.Int(deflt.N+1), Option{Odd: true})
		c.offerValue(s, value.Int(1), Option{Odd: true})
	}
	return s.Val
}
