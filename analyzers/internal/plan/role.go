package plan

import (
	"math/bits"

	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Role is what a program is seen to do with a setting.
type Role uint8

const (
	plain    Role = iota + 1
	position      // of an item of an input list, within some extent
	Count         // of the trips of a loop that communicates
	Extent        // a length is computed from it
	list          // the length of a list of records, such as probes or species
	Period        // something is due when a count is a multiple of it
	Exponent      // of two
	Divisor
	Problem  // it is shared out among the processes
	TeamSize // it divides the rank or the size, or picks a team
	rows     // times columns, it is compared with the size
	columns
	start // a loop goes from it up to another setting, as after a restart
	Label // it must differ from the others
	datum // it is one of too many, and gets no value
)

// Roles holds what the runs so far have learnt of a program's settings.
type Roles struct {
	roles map[uint64]Role  // of the inputs that some run has given a value
	caps  map[uint64]int64 // on settings that have made a loop too long
	lists int
}

// NewRoles returns the roles before any run.
func NewRoles() *Roles { return &Roles{roles: map[uint64]Role{}, caps: map[uint64]int64{}} }

// HasRole reports whether some run has used the input with a key as a number.
func (r *Roles) HasRole(key uint64) bool { return r.roles[key] != 0 }

// preferred returns the value that the run has for a setting, unless it leaves that as it is written.
func (c *Course) preferred(key uint64) (int64, bool) {
	if n, ok := c.Choices[key]; ok {
		return n, true
	}
	if n, ok := c.Values[key]; ok {
		return n, n != Unset
	}
	n := c.scaled(key)
	if most, ok := c.caps[key]; ok && c.roles[key] != Label && c.Scale != Roomy {
		n = min(n, most)
	}
	return n, true
}

func (c *Course) scaled(key uint64) int64 {
	size := int64(c.Size)
	unit := 2 * size
	if c.Lean {
		unit = size
	}
	if c.Lean && c.Frugal && c.roles[key] != Problem {
		unit = 2
	}
	switch role := c.roles[key]; {
	case role == position:
		return 1
	case role == Label:
		return 1000 + int64(key%1000)*100
	case c.Scale == Scarce && role != start && role != rows && role != columns:
		return 2 - value.Bool(role == Period).N
	case role == start:
		return value.Bool(c.Scale == Uneven).N
	case role == rows || role == columns:
		sides := [2]int64{size, 1}
		if size%2 == 0 {
			sides = [2]int64{2, size / 2}
		}
		return sides[role-rows]
	case role == Period && c.Scale != Roomy && c.Scale != Uneven && (c.Lean || size > 2): // else the loop has trips of both kinds
		return 1
	case role == Exponent:
		return 3 - value.Bool(c.Lean).N + value.Bool(c.Scale == Roomy || size > 4).N
	case role == list:
		return 2 + value.Bool(c.Scale == Uneven).N
	case role == Count && c.Terse:
		return 1
	case role == Count && c.Scale != Roomy:
		return 2 + value.Bool(c.Scale == Uneven || !c.Lean && size == 2).N
	case role == TeamSize, role == Period, role == Divisor && (c.Scale == Small || c.Scale == AsWritten):
		return 2
	case c.Scale == Roomy && role == Problem: // each share has an interior
		return max(2*unit, 3*size)
	case c.Scale == Roomy:
		return 2 * unit
	case c.Scale == Uneven && role == Problem && unit == 4 && size == 2: // the shares differ even when halved, or quartered
		return 7
	case c.Scale == Uneven:
		return unit + 1
	}
	return unit
}

// Assign notes the role of the setting that v is, if it is one, and reports whether the run must start over for that.
func (c *Course) Assign(v value.Value, to Role) (again bool) {
	for _, s := range c.Settings {
		if (s.Chosen || to <= Divisor && c.Scale == Small && !c.fixes(s.Key)) && s.is(v) && c.roles[s.Key] < to {
			before, _ := c.preferred(s.Key)
			c.roles[s.Key] = to
			now, _ := c.preferred(s.Key)
			// A label must change at once. The rest can wait for the next run, which saves a run for each.
			c.Stale = c.Stale || now != before && to != Count || !s.Chosen && now < v.N && to >= Period
			again = again || now != before && to == Label
		}
	}
	return again
}

// NoteLength notes that the settings behind a list's length are more than counts.
func (c *Course) NoteLength(n value.Value) {
	for _, s := range c.Settings {
		if s.Val.Is(n.Marks&value.Settings) && c.roles[s.Key] < Extent {
			c.Stale = c.Stale || c.roles[s.Key] == Count
			c.roles[s.Key] = Extent
		}
	}
}

// NoteShares notes whether the program, as it divides v among the processes, sees to the remainder.
func (c *Course) NoteShares(v value.Value, unequal bool) {
	for _, s := range c.Settings {
		s.Shared = s.Shared || unequal && s.Val.Is(v.Marks&value.Settings)
	}
}

// UseAsList notes that an input is the length of a list of records, and reports whether that is news.
func (c *Course) UseAsList(n value.Value) bool { return c.UseAsLength(n, list) }

// UseAsLength gives a role to the length of an input, and reports whether that is news.
func (c *Course) UseAsLength(n value.Value, role Role) bool {
	if c.HasRole(n.Hash()) || !n.IsSetting() || n.P != nil || c.lists == maxLists {
		return false
	}
	c.roles[n.Hash()] = role
	c.lists++
	return true
}

// UseAsPosition notes that an input which has no value yet is tested as an index is.
func (r *Roles) UseAsPosition(v value.Value) {
	if v.Kind == value.KindUnknown && v.IsSetting() && !v.Is(value.Natural) && !r.HasRole(v.Hash()) {
		r.roles[v.Hash()] = position
	}
}

// IsList reports whether a setting is the length of such a list.
func (r *Roles) IsList(s *Setting) bool { return r.roles[s.Key] == list }

// maxLists bounds the lists that get a length, each of which costs a run.
const maxLists = 8

// UseAsColor notes that v says which team a process is in.
func (c *Course) UseAsColor(v value.Value) {
	for _, s := range c.Settings {
		switch {
		case !s.Val.Is(v.Marks&value.Settings) || !v.Is(value.FromRank):
		case v.Marks&value.Settings == s.Val.Marks&value.Settings:
			if c.Assign(s.Val, TeamSize); !s.Chosen && s.Val.Kind == value.KindInt && s.Val.N < 2 {
				c.offerParting(s, 2, false)
			}
		case v.N == int64(c.Size-1) && s.Val.N >= int64(c.Size): // each process is a team of its own
			c.offerParting(s, int64(c.Size/2), false)
		}
	}
}

// NoteGrid takes two settings to be the sides of a grid of ranks, if their product is compared with the size.
func (c *Course) NoteGrid(product value.Value) {
	both := product.Marks & value.Settings
	if bits.OnesCount32(uint32(both)) != 2 {
		return
	}
	for _, s := range c.Settings {
		if s.Chosen && s.Val.Is(both) && s.Val.N*s.Val.N == product.N && c.roles[s.Key] < rows {
			if c.roles[s.Key], c.Stale = columns, true; s.Val.Is(both & -both) {
				c.roles[s.Key] = rows
			}
		}
	}
}

// NoteEmptyLoop notes that a loop has had no trip, since it starts at one setting and ends at another.
func (c *Course) NoteEmptyLoop(from, to value.Value) {
	for _, s := range c.Settings {
		if from.Marks&value.Settings == s.Val.Marks&value.Settings && !s.Val.Is(to.Marks&value.Settings) && s.Chosen && c.roles[s.Key] < Problem && !c.fixes(s.Key) {
			c.roles[s.Key], c.Stale = start, true
		}
	}
}

// Shrink halves the settings that a loop's bound is computed from, for later runs.
// The loop builds lists that may say who talks to whom, and is too long to follow.
func (c *Course) Shrink(bound value.Value) {
	for _, s := range c.Settings {
		half := max(2, (s.Val.N+1)/2)
		if c.Scale == Small && s.Val.Is(bound.Marks&value.Settings) && s.Val.Kind == value.KindInt && half < s.Val.N && !c.fixes(s.Key) && c.caps[s.Key] != half {
			c.caps[s.Key], c.Stale = half, true
		}
	}
}
