package hunch

import (
	"cmp"
	"math"

	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Stretch is the blocks that a branch decides about: those up to where its two ways meet.
type Stretch struct {
	Why *value.Origin
	// Blind says that the way may be one that no run of the program takes.
	Blind bool
	join  int32 // 0 if there is no stretch
}

// Holds reports whether there is a stretch.
func (s Stretch) Holds() bool { return s.join != 0 }

// Below returns the stretch as a callee has it: all of the callee lies in it.
func (s Stretch) Below() Stretch {
	if s.Holds() {
		s.join = math.MaxInt32
	}
	return s
}

// Extend makes the stretch cover what a branch decides about, up to where its ways join.
func (s *Stretch) Extend(join int32, why *value.Origin) {
	s.Why, s.join = cmp.Or(s.Why, why), max(s.join, join)
}

// Leave ends the stretch if the block lies beyond it.
func (s *Stretch) Leave(block int32) {
	if block >= s.join {
		*s = Stretch{}
	}
}

// AsGuessed marks a value as set on a way that a doubtful guess has chosen.
func AsGuessed(v value.Value) value.Value {
	if s, ok := v.P.(*value.Slice); ok && !s.Length.Is(value.Guessed) {
		marked := *s
		marked.Length.Marks |= value.Guessed
		v.P = &marked
	}
	return v.With(value.Guessed)
}
